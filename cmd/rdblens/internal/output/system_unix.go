//go:build unix

package output

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// createReplacement makes a temporary file that nobody can read who could not
// read old, the file at final. That is nil if there is none.
func createReplacement(final string, old fs.FileInfo) (*os.File, error) {
	if old == nil {
		return temporaries.create(final, 0o666)
	}
	file, err := temporaries.create(final, old.Mode().Perm())
	if err != nil {
		return nil, err
	}
	created, err := file.Stat()
	if err != nil {
		temporaries.remove(file)
		return nil, err
	}
	was, is := old.Sys().(*syscall.Stat_t), created.Sys().(*syscall.Stat_t)
	if was.Uid == is.Uid && was.Gid == is.Gid {
		return file, nil
	}
	// The permissions were meant for other people. Start again in private, as
	// someone may have opened the file already, and share it only with old's group.
	temporaries.remove(file)
	if file, err = temporaries.create(final, created.Mode().Perm()&0o700); err != nil {
		return nil, err
	}
	perm := created.Mode().Perm()
	if file.Chown(int(was.Uid), int(was.Gid)) != nil && file.Chown(-1, int(was.Gid)) != nil {
		everyone := perm & (perm >> 3) & 0o007
		perm = perm&0o700 | everyone<<3 | everyone
	}
	_ = file.Chmod(perm) // at worst it stays private
	return file, nil
}

// discard leaves the file open, so that a write in progress does not fail.
func discard(file *os.File) {
	_ = os.Remove(file.Name())
}

func isClosedPipe(err error) bool {
	return errors.Is(err, syscall.EPIPE)
}

// dieOf ends the process by the signal itself, which tells a shell to stop its loop too.
func dieOf(s syscall.Signal) {
	signal.Reset(s)
	_ = syscall.Kill(os.Getpid(), s)
	time.Sleep(time.Second) // a container's first process is immune
	os.Exit(128 + int(s))
}

// share holds a shared lock on folder until that is closed. First it calls alone,
// if no other process holds one.
func share(folder *os.File, alone func()) {
	if syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
		alone()
	}
	_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_SH)
}
