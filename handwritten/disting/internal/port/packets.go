package port

import (
	"encoding/binary"
	"unsafe"
)

// CoreMIDI's packet list is a count, then for each packet a time, a length and
// the bytes. It is packed in a way that no Go struct can state. This file is
// built everywhere so that its tests run everywhere.
const (
	packetListHeader = 4
	packetTime       = 8
	packetHeader     = packetTime + 2
)

// packetList returns a list of one packet, to be sent at once.
func packetList(data []byte) []byte {
	list := make([]byte, packetListHeader+packetHeader, packetListHeader+packetHeader+len(data))
	binary.LittleEndian.PutUint32(list, 1)
	binary.LittleEndian.PutUint16(list[packetListHeader+packetTime:], uint16(len(data)))
	return append(list, data...)
}

// eachPacket passes on the bytes of each packet, which are only valid during the call.
// On arm64 packets are aligned to four bytes.
func eachPacket(list unsafe.Pointer, aligned bool, use func([]byte)) {
	view := func(offset, n int) []byte { return unsafe.Slice((*byte)(unsafe.Add(list, offset)), n) }
	offset := packetListHeader
	for range binary.LittleEndian.Uint32(view(0, packetListHeader)) {
		length := int(binary.LittleEndian.Uint16(view(offset+packetTime, 2)))
		if length > 0 {
			use(view(offset+packetHeader, length))
		}
		offset += packetHeader + length
		if aligned {
			offset = (offset + 3) &^ 3
		}
	}
}
