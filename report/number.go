package report

import (
	"encoding/binary"
	"strconv"
	"sync"
	"time"
)

// Rows are mostly numbers, and strconv and time.Format take several times as long over them.

const (
	smallLimit = 1 << 14 // most values, and every slot, are below this
	timeLayout = "2006-01-02T15:04:05.000Z"
)

// numerals holds numbers as text in words, with the first character in the lowest byte.
type numerals struct {
	small  [smallLimit]uint64 // with the length in the highest byte
	padded [1e4]uint32        // to four digits
}

var sharedNumerals = sync.OnceValue(func() *numerals {
	t := new(numerals)
	for v := range uint64(smallLimit) {
		last := '0' + v%10
		if t.small[v] = 1<<56 | last; v >= 10 {
			rest := t.small[v/10]
			t.small[v] = rest + 1<<56 | last<<(rest>>56*8)
		}
		if v < 1e4 {
			t.padded[v] = uint32(t.small[v]<<(32-t.small[v]>>56*8)) | '0'*0x01010101
		}
	}
	return t
})

func (t *numerals) putSmall(dst *[snippetRoom]byte, v int64) int {
	word := t.small[v&(smallLimit-1)]
	binary.LittleEndian.PutUint64(dst[:], word)
	return int(word >> 56)
}

// putInteger writes v in decimal, and returns its length.
func (t *numerals) putInteger(dst *[snippetRoom]byte, v int64) (n int) {
	u := uint64(v)
	var groups [4]uint32 // of four digits, lowest first
	i := 0
	for ; u >= 1e4 && i < len(groups); i++ {
		groups[i], u = t.padded[u%1e4], u/1e4
	}
	if v < 0 {
		return len(strconv.AppendInt(dst[:0], v, 10))
	}
	for n = t.putSmall(dst, int64(u)); i > 0; n += 4 {
		i--
		binary.LittleEndian.PutUint32(dst[n:], groups[i])
	}
	return n
}

// A calendar remembers recent days, as most times in a dump fall on few.
type calendar [1024]struct {
	day  int64 // plus one, so that zero is no day
	text [16]byte
}

// putTime writes a value of a Time column as RFC 3339, and returns its length.
func (t *numerals) putTime(dst *[snippetRoom]byte, unixMs int64, days *calendar) int {
	const msPerDay = 24 * 60 * 60 * 1000
	day, ms := uint64(unixMs)/msPerDay, uint32(uint64(unixMs)%msPerDay)
	known := &days[day%uint64(len(days))]
	if known.day != int64(day+1) {
		known.day = int64(day + 1)
		time.UnixMilli(unixMs).UTC().AppendFormat(known.text[:0], "2006-01-02T")
	}
	*(*[16]byte)(dst[:]) = known.text
	pair := func(v uint32) uint64 { return uint64(t.padded[v&63] >> 16) }
	minutes := ms / 60_000
	binary.LittleEndian.PutUint64(dst[11:], pair(minutes/60)|':'<<16|pair(minutes%60)<<24|':'<<40|pair(ms%60_000/1000)<<48)
	binary.LittleEndian.PutUint64(dst[19:], uint64(t.padded[ms%1000])&^0xFF|'.'|'Z'<<32)
	return len(timeLayout)
}
