package source

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
)

// headSize holds a tar's first header with its extended records. Longer reads
// bypass the buffer, so a bare dump is not copied.
const headSize = 32 << 10

// stream is a reader whose first bytes can be looked at.
type stream struct {
	*bufio.Reader
	head   []byte // valid until the first read
	source *sticky
}

func peek(r io.Reader) stream {
	s := stream{source: &sticky{reader: r}}
	s.Reader = bufio.NewReaderSize(s.source, headSize)
	s.head, _ = s.Peek(headSize) // an error comes again when reading gets that far
	return s
}

// failure returns the error that ended the stream's source, if one has.
func (s stream) failure() error {
	return s.source.failure()
}

// explain words an error met while unwrapping s. If s itself failed, that is the cause.
func (s stream) explain(wrapper string, err error) error {
	if cause := s.failure(); cause != nil {
		return cause
	}
	return damaged(wrapper, err)
}

// damaged wraps no EOF, so that nobody takes a cut for a clean end.
func damaged(wrapper string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return fmt.Errorf("the %s is cut short; copy it again", wrapper)
	}
	return fmt.Errorf("the %s cannot be unpacked (%w); copy it again, or unpack it first", wrapper, err)
}

// unwrapped is the content of a wrapper around a stream.
type unwrapped struct {
	content io.Reader
	wrapper string
	outer   stream
}

func (u unwrapped) Read(p []byte) (int, error) {
	n, err := u.content.Read(p)
	if err != nil && (err != io.EOF || u.outer.failure() != nil) {
		err = u.outer.explain(u.wrapper, err)
	}
	return n, err
}

// sticky repeats its reader's first error. A decompressor may be reading ahead
// on a goroutine of its own when failure is called.
type sticky struct {
	reader io.Reader
	err    atomic.Pointer[error]
}

func (s *sticky) Read(p []byte) (int, error) {
	if err := s.err.Load(); err != nil {
		return 0, *err
	}
	n, err := s.reader.Read(p)
	if err != nil {
		s.err.Store(new(err))
	}
	return n, err
}

func (s *sticky) failure() error {
	if err := s.err.Load(); err != nil && *err != io.EOF {
		return *err
	}
	return nil
}
