package output

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func begin(t *testing.T, path, text string) *File {
	t.Helper()
	f, err := Create(path, nil)
	must(t, err)
	t.Cleanup(f.Abort)
	_, err = io.WriteString(f, text)
	must(t, err)
	return f
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	if err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func wantNames(t *testing.T, want ...string) {
	t.Helper()
	got, err := filepath.Glob("*")
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, %v; want %q", got, err, want)
	}
}

func TestOldFileStaysUntilCommit(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("out.csv", []byte("old"), 0o600))

	f := begin(t, "out.csv", "dropped")
	if hidden, _ := filepath.Glob(".out.csv.*.tmp"); len(hidden) != 1 {
		t.Errorf("hidden files: %q", hidden)
	}
	f.Abort()
	if f.Commit() == nil {
		t.Error("Commit succeeded after Abort")
	}
	wantContent(t, "out.csv", "old")
	wantNames(t, "out.csv")

	f = begin(t, "out.csv", "new")
	wantContent(t, "out.csv", "old")
	must(t, f.Commit())
	f.Abort()
	wantContent(t, "out.csv", "new")
	wantNames(t, "out.csv")
}

func TestLongestName(t *testing.T) {
	t.Chdir(t.TempDir())
	name := strings.Repeat("键", 83) + ".csv"
	must(t, begin(t, name, "rows").Commit())
	wantContent(t, name, "rows")
}

func TestCompression(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, open := range map[string]func(io.Reader) (io.Reader, error){
		"OUT.CSV.GZ":  func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		"out.csv.Zst": func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
	} {
		for _, text := range []string{"", strings.Repeat("a,b\n", 1<<19)} {
			must(t, begin(t, name, text).Commit())
			stored, err := os.ReadFile(name)
			must(t, err)
			r, err := open(strings.NewReader(string(stored)))
			must(t, err)
			if got, err := io.ReadAll(r); err != nil || string(got) != text || len(stored) == 0 {
				t.Errorf("%s: %d bytes unpack to %d, %v; want %d", name, len(stored), len(got), err, len(text))
			}
		}
	}
}

func TestExtension(t *testing.T) {
	for path, want := range map[string]string{
		"a.csv": ".csv", "A.JSONL.GZ": ".jsonl", "a.b.json.zst": ".json", "a.gz": "", "v1.2/out": "", "-": "",
	} {
		if got := Extension(path); got != want {
			t.Errorf("Extension(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("dump.rdb", []byte("dump"), 0o600))
	must(t, os.Link("dump.rdb", "linked"))
	stdin, err := os.Open("dump.rdb")
	must(t, err)
	defer func(was *os.File) { os.Stdin = was; must(t, stdin.Close()) }(os.Stdin)
	os.Stdin = stdin

	for _, input := range []string{"./dump.rdb", "linked", "-"} {
		if _, err := Create("dump.rdb", []string{"absent", input}); !errors.Is(err, ErrIsInput) {
			t.Errorf("with input %s: %v", input, err)
		}
	}
	for path, want := range map[string]string{".": ".: is a directory", "no/out.csv": "no/out.csv: its folder does not exist"} {
		if _, err := Create(path, nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Create(%q): %v, want %s", path, err, want)
		}
	}
	wantNames(t, "dump.rdb", "linked")
}
