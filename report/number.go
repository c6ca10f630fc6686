package report

import (
	"encoding/binary"
	"math/bits"
	"time"
)

// Rows are mostly numbers, and strconv and time.Format take three times as long over them.

const (
	zeros      = '0' * eachByte
	numberRoom = 32 // what putInteger and putTime may write to
)

// eightDigits spreads v, which is below 10^8, over the bytes of a word: a digit
// in each, the highest first in memory. It halves all the lanes at once, three times.
func eightDigits(v uint64) uint64 {
	high := v / 1e4
	v = high | (v-high*1e4)<<32
	high = v * 10486 >> 20 & 0x0000007F0000007F // each lane / 100
	v = high | (v-high*100)<<16
	high = v * 103 >> 10 & 0x000F000F000F000F // each lane / 10
	return high | (v-high*10)<<8
}

// putInteger writes v in decimal, and returns its length.
func putInteger(dst []byte, v int64) int {
	switch {
	case uint64(v) < 10:
		dst[0] = '0' + byte(v)
		return 1
	case uint64(v) < 1e8:
		word := eightDigits(uint64(v))
		unused := bits.TrailingZeros64(word) & 56
		binary.LittleEndian.PutUint64(dst, (word|zeros)>>unused)
		return 8 - unused/8
	case v < 0:
		dst[0] = '-'
		return 1 + putInteger(dst[1:], -v)
	}
	n := putInteger(dst, v/1e8)
	binary.LittleEndian.PutUint64(dst[n:], eightDigits(uint64(v%1e8))|zeros)
	return n + 8
}

const timeLayout = "2006-01-02T15:04:05.000Z"

// putTime writes a value of a Time column as RFC 3339, and returns its length.
func putTime(dst []byte, unixMs int64) int {
	seconds := uint64(unixMs) / 1000
	year, month, day := time.Unix(int64(seconds), 0).UTC().Date()
	date := eightDigits(uint64(year*1e4+int(month)*100+day)) | zeros
	second, ms := seconds%86400, uint64(unixMs)%1000
	clock := eightDigits(second/3600*1e6+second/60%60*1e4+second%60*100+ms/10) | zeros

	const pair = 0xFFFF
	dst = dst[:len(timeLayout)]
	binary.LittleEndian.PutUint64(dst, date&0xFFFFFFFF|'-'<<32|(date>>32&pair)<<40|'-'<<56)
	binary.LittleEndian.PutUint64(dst[8:], date>>48|'T'<<16|(clock&pair)<<24|':'<<40|(clock>>16&pair)<<48)
	binary.LittleEndian.PutUint64(dst[16:], ':'|(clock>>32&pair)<<8|'.'<<24|(clock>>48)<<32|('0'+ms%10)<<48|'Z'<<56)
	return len(timeLayout)
}

// putPythonTime is putTime as Python's isoformat has it: no zone, and a fraction of six digits or none.
func putPythonTime(dst []byte, unixMs int64) int {
	n := putTime(dst, unixMs) - len("Z")
	if unixMs%1000 == 0 {
		return n - len(".000")
	}
	return n + copy(dst[n:], "000")
}
