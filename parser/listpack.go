package parser

import (
	"encoding/binary"
	"fmt"
)

// listpackItem reads a head, the bytes if it is a string, and their joint length written backwards.
func (d *decoder) listpackItem(role Role) item {
	c := &d.blob
	word := c.word()
	var size, value int64
	head, integer := 1, true
	switch first := int64(word & 0xFF); {
	case first < 0x80:
		value = first
	case first < 0xC0:
		size, integer = first&0x3F, false
	case first < 0xE0:
		head, value = 2, (first<<8|int64(word>>8&0xFF))<<51>>51
	case first < 0xF0:
		head, size, integer = 2, first&0x0F<<8|int64(word>>8&0xFF), false
	case first == 0xF0:
		head, size, integer = 5, int64(uint32(word>>8)), false
	case first < 0xF4:
		head = int(first-0xF0) + 2
		value = signExtend(word>>8, head-1)
	default:
		head, value = 9, c.longListpackInteger()
	}
	d.pack.items++
	it, length := item{size, value, integer}, int64(head)+size
	if end := c.pos + int(length); !d.exporting && length < 128 && end < len(c.buf) && int64(c.buf[end]) == length {
		c.pos = end + 1
		return it
	}
	return d.listpackBody(role, head, it)
}

func (d *decoder) listpackBody(role Role, head int, it item) item {
	c := &d.blob
	c.take(head)
	if it.integer {
		d.integerItem(role, it.value)
	} else {
		d.content(c, role, it.size)
	}
	c.backLength(int64(head) + it.size)
	return it
}

// longListpackInteger returns the 64-bit integer that comes next, and leaves it unread.
func (c *cursor) longListpackInteger() int64 {
	if first := c.next(); first != 0xF4 {
		damaged(fmt.Sprintf("a listpack item cannot begin with 0x%02X", first))
	}
	c.need(9)
	return int64(binary.LittleEndian.Uint64(c.buf[c.pos+1:]))
}

// backLength checks a length in 7-bit groups, all but the first with the top bit set.
func (c *cursor) backLength(length int64) {
	first, rest := c.byte(), 0
	for length>>(7*rest) > 127 {
		rest++
	}
	if first == 0 && rest > 0 && length == 1<<(7*rest+7)-1 {
		rest++ // until Redis 8.6 and Valkey 9.0, the greatest length of each width took a byte more
	}
	valid := int64(first) == length>>(7*rest)
	for valid && rest > 0 {
		rest--
		valid = c.byte() == byte(length>>(7*rest))|0x80
	}
	if !valid {
		damaged("a listpack item's two lengths differ")
	}
}

// listpackInteger reads an item that is part of a structure, not of the data.
func (d *decoder) listpackInteger() int64 {
	it := d.listpackItem(unseen)
	if !it.integer {
		damaged("a listpack has text in place of a number")
	}
	return it.value
}
