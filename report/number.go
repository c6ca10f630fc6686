package report

import (
	"encoding/binary"
	"sync"
	"time"
)

// Rows are mostly numbers, and strconv and time.Format take several times as long over them.

const smallLimit = 1 << 14 // most values, and every slot, are below this

type numerals struct {
	small  [smallLimit]word // each with a comma after it
	padded [1e4]uint32      // to four digits, the first in the lowest byte
}

var sharedNumerals = sync.OnceValue(func() *numerals {
	t := new(numerals)
	for v := range word(smallLimit) {
		var text, length word
		if v >= 10 {
			length = t.small[v/10]>>56 - 1
			text = t.small[v/10] & (1<<(8*length) - 1)
		}
		text, length = text|('0'+v%10)<<(8*length), length+1
		t.small[v] = text | ','<<(8*length) | (length+1)<<56
		if v < 1e4 {
			t.padded[v] = uint32(text<<(32-8*length)) | '0'*0x01010101
		}
	}
	return t
})

// putInteger writes v in decimal, and a comma.
func (t *numerals) putInteger(l *line, n int, v int64) int {
	if v < 0 {
		n, v = l.putByte(n, '-'), -v
	}
	u := uint64(v)
	if u < 1e4 {
		return l.put(n, t.small[u])
	}
	if high := u / 1e8; high > 0 {
		n = t.putInteger(l, n, int64(high)) - 1
		u -= high * 1e8
		n = l.put(n, 4<<56|word(t.padded[u/1e4]))
	} else {
		n = l.put(n, t.small[u/1e4]) - 1
	}
	return l.put(n, 5<<56|','<<32|word(t.padded[u%1e4]))
}

// A calendar remembers recent days, as most times in a dump fall on few.
type calendar [1024]struct {
	day  uint64 // plus one, so that zero is no day
	text [16]byte
}

// putTime writes a value of a Time column as RFC 3339.
func (t *numerals) putTime(l *line, n int, unixMs int64, days *calendar) int {
	const msPerDay = 24 * 60 * 60 * 1000
	day, ms := uint64(unixMs)/msPerDay, uint32(uint64(unixMs)%msPerDay)
	known := &days[day%uint64(len(days))]
	if known.day != day+1 {
		known.day = day + 1
		time.UnixMilli(unixMs).UTC().AppendFormat(known.text[:0], "2006-01-02T")
	}
	to := l[n&lineMask:]
	*(*[16]byte)(to) = known.text
	pair := func(v uint32) uint64 { return uint64(t.padded[v&63] >> 16) }
	seconds, minutes := ms/1000, ms/60_000
	binary.LittleEndian.PutUint64(to[11:], pair(minutes/60)|':'<<16|pair(minutes%60)<<24|':'<<40|pair(seconds-minutes*60)<<48)
	binary.LittleEndian.PutUint64(to[19:], uint64(t.padded[ms%1000])&^0xFF|'.'|'Z'<<32)
	return n + len("2006-01-02T15:04:05.000Z")
}
