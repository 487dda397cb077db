package editor

import "strings"

// purposes says what kinds of algorithm are for. Each line is words of a name, a colon, and keywords.
const purposes = `accent: acid 303 emphasis
arpeggiator: arp chords pattern notes melody
attenuverter: attenuator invert offset scale level utility
augustus: tape echo delay looper
auto calibrator: tuning tracking calibration
bit crusher: lofi distortion decimator downsample retro
chaos: random modulation lorenz drift
chorus: ensemble thicken widen detune modulation flanger
clock: tempo bpm sync metronome timing pulse
compressor: dynamics limiter sidechain ducking glue
convolver: reverb impulse cabinet room space
crossfader: blend morph fade mix
delay: echo echoes repeat repeats slapback dub
dream machine: drone ambient pad
envelope follower: sidechain ducking dynamics
envelope: contour attack decay sustain release pluck swell
eq: equalizer equaliser tone bass treble shelf
euclidean: rhythm beat drums trigger gates polyrhythm
filter: lowpass highpass bandpass cutoff resonance sweep wah tone
fm: dx7 synth bell keys
freeze: hold sustain drone stutter glitch
granulator: granular grains clouds texture
lfo: modulation modulate wobble vibrato tremolo sweep
looper: loop overdub record
lua: script code custom
macro oscillator: plaits braids synth voice
midi player: song playback
mixer: mix sum combine pan volume levels
multisample: piano instrument sampler keys
noise generator: white pink hiss wind
notes: text comment memo
oscillator: synth voice saw sine square drone
oscilloscope: waveform monitor display
phaser: swirl sweep modulation
pitch shifter: harmonizer harmony octave transpose shimmer
poly cv: midi keyboard converter
quantizer: quantiser scale key tuning notes
recorder: record capture
resonator: rings modal string pluck karplus
reverb: space room hall plate ambience ambient
sample and hold: random stepped
sample player: sampler drums drum kick snare playback wav
saturation: distortion overdrive drive warmth clipping
sequencer: steps melody pattern riff bassline
shift register: turing random generative melody
slew: glide portamento smooth lag
spectrum: analyser fft monitor
ssb: ring modulator
texture: granular clouds
tuner: pitch tuning intonation
vca: volume level gain tremolo
vco: synth voice saw sine square drone
vocoder: robot speech talk
wavefolder: distortion fold harmonics
waveshaper: distortion fold wavefolder overdrive
wavetable: synth voice morph`

// keywords returns the words for what an algorithm with these words in its name is for.
func keywords(name []string) (found []string) {
	for line := range strings.Lines(purposes) {
		kind, uses, _ := strings.Cut(line, ":")
		if containsAll(name, strings.Fields(kind)) {
			found = append(found, strings.Fields(uses)...)
		}
	}
	return found
}
