package parser

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/rdblens/rdblens/parser/internal/lzf"
)

const (
	maxName      = 512 << 20 // of a key, group or consumer: what a server accepts by default
	compactLimit = 64        // the longest element that a default server keeps in a listpack
)

const errOverrun damage = "a packed value runs past its end"

// open returns a cursor over the content of the string that s begins. All of it must be read.
func (d *decoder) open(s stringHead) *cursor {
	c := &d.blob
	c.pos, c.base, c.src, c.short = 0, 0, nil, errOverrun
	switch {
	case s.size > MaxPiece || s.form == compressed && max(s.size, s.stored) > lzf.MaxWhole:
		d.openLong(s)
	case s.form == plain:
		c.buf = d.in.take(int(s.size))
	case s.form == integer:
		c.buf = strconv.AppendInt(d.digits[:0], s.value, 10)
	default:
		var err error
		if c.buf, err = d.inflated.Inflate(d.in.take(int(s.stored)), int(s.size)); err != nil {
			damaged(err.Error())
		}
	}
	return c
}

func (d *decoder) openLong(s stringHead) {
	if d.window == nil {
		d.window = make([]byte, 0, MaxPiece)
	}
	d.section = io.LimitedReader{R: &d.in, N: s.stored}
	d.blob = cursor{buf: d.window, src: &d.section, short: errOverrun}
	if s.form == compressed {
		d.inflater.Reset(d.blob.src, s.stored, s.size)
		d.blob.src = inflating{&d.inflater}
	}
}

// inflating turns the LZF reader's complaint into a fault.
type inflating struct{ *lzf.Reader }

func (r inflating) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF {
		damaged(err.Error())
	}
	return n, err
}

// appendString appends the string that s begins. dst grows only as bytes arrive.
func (d *decoder) appendString(dst []byte, s stringHead) []byte {
	if s.size > maxName {
		fail(fmt.Errorf("a name of %d bytes is over the limit of 512 MB; if the server has none so long, copy or save the dump again", s.size))
	}
	c := d.open(s)
	for rest := int(s.size); rest > 0; rest -= MaxPiece {
		piece := c.take(min(rest, MaxPiece))
		if cap(dst)-len(dst) < len(piece) { // append alone grows a long name in too many steps
			dst = slices.Grow(dst, min(rest, len(piece)+3*len(dst)))
		}
		dst = append(dst, piece...)
	}
	return dst
}

// readName reads a string that is needed whole. It is valid until the next one.
func (d *decoder) readName() []byte {
	if !d.measuring {
		d.in.skipString()
		return nil
	}
	d.name = d.appendString(d.name[:0], d.in.stringHead())
	return d.name
}

// valueHead begins a string within a value.
func (d *decoder) valueHead() stringHead {
	s := d.in.stringHead()
	if s.form == compressed {
		d.entry.Compressed += s.stored
		d.entry.Uncompressed += s.size
	}
	return s
}

// element reads a string of a value that is stored string by string, and returns its length.
func (d *decoder) element(role Role) int64 {
	s := d.valueHead()
	d.elementBody(role, s)
	return s.size
}

// tableElement is element for a type that also has a compact encoding.
func (d *decoder) tableElement(role Role) int64 {
	if text, ok := d.in.shortString(); ok {
		if d.count(int64(len(text))); d.exporting {
			d.exportWhole(role, text)
		}
		return int64(len(text))
	}
	if !d.measuring {
		d.in.skipString()
		return 0
	}
	s := d.valueHead()
	d.elementBody(role, s)
	if s.size > compactLimit {
		d.entry.LongElements++
	}
	return s.size
}

func (d *decoder) elementBody(role Role, s stringHead) {
	d.count(s.size)
	if d.exporting && role != unseen {
		d.exportText(d.open(s), role, s.size)
	} else {
		d.in.skip(s.stored)
	}
}

// count notes an element of n bytes.
func (d *decoder) count(n int64) {
	d.entry.Largest = max(d.entry.Largest, n)
	d.entry.DataBytes += n
}

// content passes the next size bytes of c, or hands them to the visitor.
func (d *decoder) content(c *cursor, role Role, size int64) {
	if d.exporting {
		d.exportText(c, role, size)
	} else {
		c.skip(size)
	}
}

func (d *decoder) exportText(c *cursor, role Role, size int64) {
	if size <= MaxPiece {
		d.exportWhole(role, c.take(int(size)))
		return
	}
	for offset := int64(0); offset < size; offset += MaxPiece {
		d.export(Piece{role, c.take(int(min(size-offset, MaxPiece))), offset, size})
	}
}

func (d *decoder) exportInteger(role Role, v int64) {
	switch role {
	case score:
		d.exportScore(float64(v), true)
	case fieldExpiry, unseen:
	default:
		d.exportWhole(role, strconv.AppendInt(d.digits[:0], v, 10))
	}
}

func (d *decoder) exportWhole(role Role, text []byte) {
	if role < score && d.visitor.Text != nil { // passing a Piece on costs as much as decoding it
		d.visitor.Text(Piece{role, text, 0, int64(len(text))})
	} else {
		d.export(Piece{role, text, 0, int64(len(text))})
	}
}

func (d *decoder) export(p Piece) {
	switch {
	case p.Role < score && d.visitor.Text != nil:
		d.visitor.Text(p)
	case p.Role == score:
		d.exportScore(parseScore(p.Bytes), false)
	case p.Role == sharedField:
		d.stream.share(p)
	}
}
