package output

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteWholeHoldsBackAndLeavesNoLitter(t *testing.T) {
	spoolDir, outDir := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", spoolDir)
	data := make([]byte, 2*spoolMemory)
	_, _ = rand.Read(data)
	for _, failure := range []error{nil, errors.New("bad checksum")} {
		direct, err := os.Create(filepath.Join(outDir, "direct"))
		if err != nil {
			t.Fatal(err)
		}
		f := &File{name: "direct", file: direct}
		err = f.WriteWhole(func(w io.Writer) error {
			_, err := w.Write(data)
			return errors.Join(err, failure)
		})
		f.Abort()
		want := data
		if failure != nil {
			want = nil
		}
		if got, _ := os.ReadFile(direct.Name()); !errors.Is(err, failure) || !bytes.Equal(got, want) {
			t.Errorf("got %d bytes and %v, want %d and %v", len(got), err, len(want), failure)
		}
		if litter, _ := os.ReadDir(spoolDir); len(litter) > 0 {
			t.Errorf("left behind: %v", litter)
		}
	}
}
