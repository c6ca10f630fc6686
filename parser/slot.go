package parser

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// Slots is how many hash slots a cluster has.
const Slots = 16384

// slotTables[n][b] is the CRC-16/XMODEM of the byte b followed by n zeros, with its bytes swapped.
var slotTables = func() (tables [8][256]uint16) {
	for b := range 256 {
		crc := uint16(b) << 8
		for n := range tables {
			for range 8 {
				crc = crc<<1 ^ 0x1021*(crc>>15)
			}
			tables[n][b] = bits.ReverseBytes16(crc)
		}
	}
	return tables
}()

// HashTag returns the part of key that decides its slot, if that is not all of it.
func HashTag(key []byte) (tag []byte, ok bool) {
	open := bytes.IndexByte(key, '{')
	if open < 0 {
		return nil, false
	}
	tag = key[open+1:]
	n := bytes.IndexByte(tag, '}')
	return tag[:max(n, 0)], n > 0
}

// Slot returns what CLUSTER KEYSLOT does.
func Slot(key []byte) int {
	if tag, ok := HashTag(key); ok {
		key = tag
	}
	// Zeros in front change no CRC, so odd bytes go first, as a word padded with them.
	odd := len(key) % 8
	var word uint64
	if len(key) >= 8 {
		word = binary.LittleEndian.Uint64(key) << 8 << ((56 - 8*odd) & 63)
	} else {
		for _, b := range key {
			word = word>>8 | uint64(b)<<56
		}
	}
	for t, key := &slotTables, key[odd:]; ; key = key[8:] {
		crc := t[0][byte(word>>56)] ^ t[1][byte(word>>48)] ^ t[2][byte(word>>40)] ^ t[3][byte(word>>32)] ^
			t[4][byte(word>>24)] ^ t[5][byte(word>>16)] ^ (t[6][byte(word>>8)] ^ t[7][byte(word)])
		if len(key) < 8 {
			return int(bits.ReverseBytes16(crc) % Slots)
		}
		word = binary.LittleEndian.Uint64(key) ^ uint64(crc)
	}
}
