package parser

import "bytes"

// Slots is how many hash slots a cluster has.
const Slots = 16384

// slotTables[n][b] is the CRC-16/XMODEM of the byte b followed by n zeros.
var slotTables = func() (tables [8][256]uint16) {
	for b := range 256 {
		crc := uint16(b) << 8
		for n := range tables {
			for range 8 {
				crc = crc<<1 ^ 0x1021*(crc>>15)
			}
			tables[n][b] = crc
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
	t := &slotTables
	var crc uint16
	for ; len(key) >= 8; key = key[8:] {
		crc = t[7][key[0]^byte(crc>>8)] ^ t[6][key[1]^byte(crc)] ^ t[5][key[2]] ^ t[4][key[3]] ^
			t[3][key[4]] ^ t[2][key[5]] ^ t[1][key[6]] ^ t[0][key[7]]
	}
	for _, b := range key {
		crc = crc<<8 ^ t[0][b^byte(crc>>8)]
	}
	return int(crc % Slots)
}
