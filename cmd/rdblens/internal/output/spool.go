package output

import (
	"bytes"
	"fmt"
	"io"

	"github.com/klauspost/compress/s2"
)

// WriteWhole calls write, and lets none of what it writes be seen unless it
// succeeds, not even on a pipe or a terminal. Commit must still follow.
func (f *File) WriteWhole(write func(io.Writer) error) error {
	if f.final != "" {
		return write(f)
	}
	var held spool
	defer held.close()
	compressor := s2.NewWriter(&held, s2.WriterConcurrency(1), s2.WriterBlockSize(64<<10))
	if err := write(compressor); err != nil {
		return err
	}
	if err := compressor.Close(); err != nil {
		return err
	}
	_, err := io.Copy(f, s2.NewReader(held.reader()))
	return err
}

// A spool keeps its first bytes in memory, and the rest in a file without a name.
type spool struct {
	head    bytes.Buffer
	file    *Scratch
	spilled int64
}

const spoolMemory = 4 << 20

func (s *spool) Write(p []byte) (n int, err error) {
	if s.file == nil && s.head.Len()+len(p) <= spoolMemory {
		return s.head.Write(p)
	}
	if s.file == nil {
		if s.file, err = NewScratch(); err != nil {
			return 0, err
		}
	}
	n, err = s.file.Write(p)
	s.spilled += int64(n)
	if err != nil {
		return n, fmt.Errorf("holding the output back until it is whole: %w; give -o FILE, or set TMPDIR", err)
	}
	return n, nil
}

func (s *spool) reader() io.Reader {
	if s.file == nil {
		return &s.head
	}
	return io.MultiReader(&s.head, io.NewSectionReader(s.file, 0, s.spilled))
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
	}
}
