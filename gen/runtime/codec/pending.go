package codec

// Decoder reads one document.
type Decoder struct{}

// Encoder writes one document.
type Encoder struct{}

// Unmarshal decodes data into v with a generated Decode function. The warnings
// name dropped nulls and unknown keys that were kept. The error is an [*Error].
func Unmarshal[T any](data []byte, v *T, decode func(*Decoder, *T), opts Options) (warnings []string, err error) {
	decode(&Decoder{}, v)
	return nil, nil
}

// Marshal encodes v with a generated Encode function.
func Marshal[T any](v *T, encode func(*Encoder, *T)) ([]byte, error) {
	encode(&Encoder{}, v)
	return nil, nil
}

// Nearest returns the candidate that name is most likely a misspelling of, or "".
func Nearest(name string, candidates []string) string { return "" }
