package output

import (
	"fmt"
	"os"
)

// A Scratch is a temporary file. It has no name where the system allows, so that nothing is left however the run ends.
type Scratch struct {
	*os.File
	named bool // Windows cannot remove an open file
}

// NewScratch makes a file in the system's temporary folder.
func NewScratch() (*Scratch, error) {
	file, err := os.CreateTemp("", "rdblens-")
	if err != nil {
		return nil, fmt.Errorf("a temporary file is needed: %w; set TMPDIR to a folder with room", err)
	}
	return &Scratch{file, os.Remove(file.Name()) != nil}, nil
}

// Close discards the file.
func (s *Scratch) Close() error {
	err := s.File.Close()
	if s.named {
		err = os.Remove(s.Name())
	}
	return err
}
