package values

import (
	"io"
	"slices"
)

// A Scratch is a temporary file, which goes away when it is closed.
type Scratch interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// spoolMemory is how much a spool holds before it turns to its Scratch.
const spoolMemory = 1 << 20

// A spool holds a string whose length, or whatever else must precede it, is not yet known.
type spool struct {
	open  func() (Scratch, error) // nil to hold everything in memory
	file  Scratch
	saved int64  // bytes in file
	tail  []byte // those that follow
}

func (s *spool) size() int64 { return s.saved + int64(len(s.tail)) }

func (s *spool) reset() { s.saved, s.tail = 0, s.tail[:0] }

// save moves the tail to the file if it is long.
func (s *spool) save() (err error) {
	if len(s.tail) <= spoolMemory || s.open == nil {
		return nil
	}
	if s.file == nil {
		file, err := s.open()
		if err != nil {
			return err
		}
		s.file = file
	}
	_, err = s.file.WriteAt(s.tail, s.saved)
	s.saved, s.tail = s.size(), s.tail[:0]
	return err
}

// copyTo adds the whole string to b's text.
func (s *spool) copyTo(b *batch) {
	for offset := int64(0); offset < s.saved; offset += spoolMemory {
		start, n := len(b.text), int(min(s.saved-offset, spoolMemory))
		b.text = slices.Grow(b.text, n)[:start+n]
		if read, err := s.file.ReadAt(b.text[start:], offset); read < n {
			b.text = b.text[:start]
			b.check(err)
		}
		b.spill()
	}
	b.text = append(b.text, s.tail...)
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted any more
	}
}
