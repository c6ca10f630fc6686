//go:build unix

package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"testing"
	"time"
)

func TestStageKeepsTheFirstAndSweepsOnlyTheDead(t *testing.T) {
	t.Chdir(t.TempDir())
	open := func() *Stage {
		s, err := OpenStage(".", time.Now().Add(-time.Hour))
		must(t, err)
		return s
	}
	stage := func(s *Stage, text string) *File {
		f, err := s.Create()
		must(t, err)
		t.Cleanup(f.Abort)
		_, err = io.WriteString(f, text)
		must(t, err)
		return f
	}
	for name, age := range map[string]time.Duration{".elsewhere.tmp": time.Minute, ".abandoned.tmp": 2 * time.Hour} {
		must(t, os.WriteFile(name, nil, 0o600))
		must(t, os.Chtimes(name, time.Time{}, time.Now().Add(-age)))
	}

	one := open()
	first := stage(one, "first")
	other := open()
	second := stage(other, "second")
	must(t, first.CommitAsNew("made/claim"))
	if err := second.CommitAsNew("made/claim"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("the second claim gave %v", err)
	}
	wantContent(t, "made/claim", "first")

	stage(one, "left by a killed run")
	one.Close()
	other.Close()
	open().Close()
	wantNames(t, ".elsewhere.tmp", "made")
}
