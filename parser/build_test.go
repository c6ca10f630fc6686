package parser_test

import (
	"encoding/binary"
	"hash/crc64"
	"math"
	"strconv"
	"strings"
)

// Dumps are built as strings, in the notation of the package's documentation.

// L is a length in its shortest form, for each of numbers.
func L(numbers ...uint64) string {
	var b []byte
	for _, n := range numbers {
		switch {
		case n < 1<<6:
			b = append(b, byte(n))
		case n < 1<<14:
			b = append(b, 0x40|byte(n>>8), byte(n))
		case n < 1<<32:
			b = binary.BigEndian.AppendUint32(append(b, 0x80), uint32(n))
		default:
			b = binary.BigEndian.AppendUint64(append(b, 0x81), n)
		}
	}
	return string(b)
}

func count(n int) string { return L(uint64(n)) }

// S is a plain string for each of texts.
func S(texts ...string) string {
	var b strings.Builder
	for _, text := range texts {
		b.WriteString(count(len(text)))
		b.WriteString(text)
	}
	return b.String()
}

// little is v in width bytes, the lowest first.
func little(width int, v int64) string {
	return string(binary.LittleEndian.AppendUint64(nil, uint64(v))[:width])
}

func T(unixMs int64) string  { return little(8, unixMs) }
func u32(v int) string       { return little(4, int64(v)) }
func float(v float64) string { return little(8, int64(math.Float64bits(v))) }
func op(code byte) string    { return string([]byte{code}) }

func streamID(ms, seq uint64) string {
	return string(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, ms), seq))
}

func fits(v int64, bits int) bool { return v<<(64-bits)>>(64-bits) == v }

func asInteger(text string) (int64, bool) {
	if len(text) > 20 {
		return 0, false
	}
	v, err := strconv.ParseInt(text, 10, 64)
	return v, err == nil && strconv.FormatInt(v, 10) == text
}

// shortS is a string as a server would store it: an integer or LZF where it can be.
func shortS(text string) string {
	v, integer := asInteger(text)
	for form, width := range []int{1, 2, 4} {
		if integer && fits(v, 8*width) {
			return op(0xC0+byte(form)) + little(width, v)
		}
	}
	if len(text) > 20 {
		return lzfS(text)
	}
	return S(text)
}

func lzfS(text string) string {
	var out []byte
	literals := func(run string) {
		for ; run != ""; run = run[min(len(run), 32):] {
			n := min(len(run), 32)
			out = append(append(out, byte(n-1)), run[:n]...)
		}
	}
	var seen [1 << 10]int32
	start := 0
	for i := 0; i+3 <= len(text); {
		slot := &seen[(int(text[i])*961+int(text[i+1])*31+int(text[i+2]))%len(seen)]
		from, n := int(*slot), 0
		for *slot = int32(i); from < i && i-from <= 8192 && n < 264 && i+n < len(text) && text[from+n] == text[i+n]; {
			n++
		}
		if n < 3 {
			i++
			continue
		}
		literals(text[start:i])
		back := i - from - 1
		if out = append(out, byte(min(n-2, 7)<<5|back>>8)); n-2 >= 7 {
			out = append(out, byte(n-9))
		}
		out = append(out, byte(back))
		i += n
		start = i
	}
	literals(text[start:])
	return "\xC3" + count(len(out)) + count(len(text)) + string(out)
}

// listpackItem is an item without its back-length.
func listpackItem(text string) string {
	v, integer := asInteger(text)
	switch n := len(text); {
	case !integer && n < 1<<6:
		return op(0x80|byte(n)) + text
	case !integer && n < 1<<12:
		return op(0xE0|byte(n>>8)) + op(byte(n)) + text
	case !integer:
		return "\xF0" + u32(n) + text
	case v >= 0 && v < 128:
		return op(byte(v))
	case fits(v, 13):
		return op(0xC0|byte(v>>8)&0x1F) + op(byte(v))
	}
	for form, width := range []int{2, 3, 4} {
		if fits(v, 8*width) {
			return op(0xF1+byte(form)) + little(width, v)
		}
	}
	return "\xF4" + little(8, v)
}

func backLength(n int) string {
	if n < 128 {
		return op(byte(n))
	}
	return backLength(n>>7) + op(byte(n)|0x80)
}

func listpack(items ...string) string {
	var body strings.Builder
	for _, text := range items {
		item := listpackItem(text)
		body.WriteString(item + backLength(len(item)))
	}
	return listpackOf(len(items), body.String())
}

func listpackOf(items int, body string) string {
	return u32(len(body)+7) + little(2, int64(min(items, 65535))) + body + "\xFF"
}

func ziplistItem(text string) string {
	v, integer := asInteger(text)
	switch n := len(text); {
	case !integer && n < 1<<14:
		return S(text)
	case !integer:
		return string(binary.BigEndian.AppendUint32([]byte{0x80}, uint32(n))) + text
	case v >= 0 && v <= 12:
		return op(0xF1 + byte(v))
	}
	for i, form := range []byte{0xFE, 0xC0, 0xF0, 0xD0} {
		if fits(v, 8*(i+1)) {
			return op(form) + little(i+1, v)
		}
	}
	return "\xE0" + little(8, v)
}

// smallOrLong is a length as ziplists and zipmaps have it.
func smallOrLong(n int) string {
	if n < 254 {
		return op(byte(n))
	}
	return "\xFE" + u32(n)
}

func ziplist(items ...string) string {
	var body strings.Builder
	previous := 0
	for _, text := range items {
		previous, _ = body.WriteString(smallOrLong(previous) + ziplistItem(text))
	}
	return u32(body.Len()+11) + u32(10+body.Len()-previous) + little(2, int64(min(len(items), 65535))) + body.String() + "\xFF"
}

// zipmap leaves two unused bytes after each value.
func zipmap(pairs ...string) string {
	var b strings.Builder
	b.WriteByte(byte(min(len(pairs)/2, 254)))
	for i := 0; i < len(pairs); i += 2 {
		b.WriteString(smallOrLong(len(pairs[i])) + pairs[i] + smallOrLong(len(pairs[i+1])) + "\x02" + pairs[i+1] + "??")
	}
	return b.String() + "\xFF"
}

func intset(width int, members ...int64) string {
	text := u32(width) + u32(len(members))
	for _, member := range members {
		text += little(width, member)
	}
	return text
}

// record is a key of a type, and its value in parts.
func record(typ byte, key string, value ...string) string {
	return op(typ) + S(key) + strings.Join(value, "")
}

func aux(name, value string) string { return "\xFA" + S(name, value) }

// The starts of dumps.
var (
	redis6    = "REDIS0009" + aux("redis-ver", "6.2.6")
	redis7    = "REDIS0011" + aux("redis-ver", "7.2.11")
	redis8    = "REDIS0014" + aux("redis-ver", "8.8.0")
	redis810  = "REDIS0015" + aux("redis-ver", "8.10.0")
	valkey92  = "VALKEY081" + aux("valkey-ver", "9.2.0")
	keyDB     = "REDIS0009" + aux("redis-ver", "6.3.4")
	dragonfly = "REDIS0009" + aux("redis-ver", "6.2.11") + aux("df-ver", "df-v1.40.0")
)

const noChecksum = "\x00\x00\x00\x00\x00\x00\x00\x00"

// unchecked is a dump that stores no checksum, so that none hides a fault.
func unchecked(start string, records ...string) string {
	return start + strings.Join(records, "") + "\xFF" + noChecksum
}

var jones = crc64.MakeTable(0x95AC9329AC4BC9B5)

// dump has a checksum from the standard library, which inverts at both ends.
func dump(start string, records ...string) string {
	body := start + strings.Join(records, "") + "\xFF"
	return body + little(8, int64(^crc64.Update(math.MaxUint64, jones, []byte(body))))
}
