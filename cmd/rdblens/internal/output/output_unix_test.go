//go:build unix

package output

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary play a command that is in the middle of a file.
func TestMain(m *testing.M) {
	if path := os.Getenv("OUTPUT_TEST_FILE"); path != "" {
		if _, err := Create(path, nil); err != nil {
			panic(err)
		}
		stdout, _ := Create("-", nil)
		for {
			if _, err := fmt.Fprintln(stdout, "writing"); err != nil {
				panic(err)
			}
			time.Sleep(time.Millisecond)
		}
	}
	m.Run()
}

func TestInterruptionLeavesNoLitter(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("out.csv", []byte("old"), 0o600))
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE} {
		if s != syscall.SIGPIPE && signal.Ignored(s) {
			continue
		}
		var stderr strings.Builder
		child := exec.CommandContext(t.Context(), self)
		child.Env, child.Stderr = append(os.Environ(), "OUTPUT_TEST_FILE=out.csv"), &stderr
		stdout, err := child.StdoutPipe()
		must(t, err)
		must(t, child.Start())
		_, err = bufio.NewReader(stdout).ReadString('\n')
		must(t, err)
		want := "signal: " + s.String()
		if s == syscall.SIGPIPE {
			want = "exit status 141"
			must(t, stdout.Close())
		} else {
			must(t, child.Process.Signal(s))
		}
		if err := child.Wait(); err == nil || err.Error() != want || stderr.Len() > 0 {
			t.Errorf("%v: ended with %v and said %q", s, err, stderr.String())
		}
		wantNames(t, "out.csv")
		wantContent(t, "out.csv", "old")
	}
}

func TestPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	for old, want := range map[fs.FileMode]fs.FileMode{0: 0o640, 0o600: 0o600, 0o666: 0o640, 0o444: 0o440} {
		name := old.String()
		if old != 0 {
			must(t, os.WriteFile(name, nil, 0))
			must(t, os.Chmod(name, old))
		}
		f := begin(t, name, "secret")
		temporary, err := f.file.Stat()
		must(t, err)
		must(t, f.Commit())
		final, err := os.Stat(name)
		must(t, err)
		if temporary.Mode() != want || final.Mode() != want {
			t.Errorf("over %v: %v, then %v; want %v", old, temporary.Mode(), final.Mode(), want)
		}
	}
}

func TestOwnersAreKept(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o022))
	must(t, os.WriteFile("out.csv", nil, 0o640))
	if err := os.Chown("out.csv", 4321, 4322); err != nil {
		t.Skip(err)
	}
	must(t, begin(t, "out.csv", "secret").Commit())
	info, err := os.Stat("out.csv")
	must(t, err)
	if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 4321 || owner.Gid != 4322 || info.Mode() != 0o640 {
		t.Errorf("got %d:%d %v", owner.Uid, owner.Gid, info.Mode())
	}
	wantNames(t, "out.csv")
}

func TestLinksAreWrittenThrough(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("a/b", 0o700))
	must(t, os.Symlink("a/b", "folder"))
	must(t, os.Symlink("../target", "a/b/link"))
	for _, text := range []string{"through a dangling link", "over the target"} {
		must(t, begin(t, "folder/link", text).Commit())
		wantContent(t, "a/target", text)
	}
}

func TestPipesAndDescriptorsAreWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	pipe, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	must(t, begin(t, "pipe", "rows").Commit())
	if got, err := io.ReadAll(pipe); err != nil || string(got) != "rows" {
		t.Errorf("the pipe gave %q, %v", got, err)
	}
	must(t, pipe.Close())

	must(t, os.WriteFile("log", []byte("old "), 0o600))
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	must(t, begin(t, fmt.Sprint("/dev/fd/", log.Fd()), "new").Commit())
	must(t, log.Close())
	wantContent(t, "log", "old new")
}

func TestFullDisk(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	f, err := Create("/dev/full", nil)
	must(t, err)
	const want = "/dev/full: no space left on device"
	if _, err := f.Write([]byte("rows")); err == nil || err.Error() != want {
		t.Errorf("Write: %v", err)
	}
	if err := f.Commit(); err == nil || err.Error() != want {
		t.Errorf("Commit: %v", err)
	}
}
