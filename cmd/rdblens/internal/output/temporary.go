package output

import (
	"crypto/rand"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// temporaries are the process's unfinished files, which a signal removes.
var temporaries registry

type registry struct {
	mu    sync.Mutex
	files map[*os.File]bool
}

// create makes a hidden file beside final, with perm less the umask.
func (r *registry) create(final string, perm fs.FileMode) (*os.File, error) {
	const maxStem = 200 // leaves room for the rest within a name's 255 bytes
	folder, name := filepath.Split(final)
	name = strings.ToValidUTF8(name[:min(len(name), maxStem)], "")

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.files == nil {
		r.files = map[*os.File]bool{}
		r.watchSignals()
	}
	file, err := os.OpenFile(folder+"."+name+"."+rand.Text()[:12]+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err == nil {
		r.files[file] = true
	}
	return file, err
}

func (r *registry) rename(file *os.File, final string, onlyNew bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if onlyNew {
		// Unlike a rename, a link never replaces. Where the file system has no
		// links, looking first is the best that can be done.
		if os.Link(file.Name(), final) == nil {
			return nil
		}
		if _, err := os.Lstat(final); err == nil {
			return fs.ErrExist
		}
	}
	err := os.Rename(file.Name(), final)
	if err == nil {
		delete(r.files, file)
	}
	return err
}

// remove closes file, and deletes it if it is unfinished.
func (r *registry) remove(file *os.File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = file.Close()
	if r.files[file] {
		discard(file)
		delete(r.files, file)
	}
}

// removeAll is for a process about to end. It keeps the lock, so that no other
// goroutine can start a file or report the loss of one.
func (r *registry) removeAll() {
	r.mu.Lock()
	for file := range r.files {
		discard(file)
	}
}

func (r *registry) watchSignals() {
	signal.Ignore(syscall.SIGPIPE) // so that Write sees the closed pipe and can tidy up
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		s := (<-signals).(syscall.Signal)
		r.removeAll()
		dieOf(s)
	}()
}
