package output

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// createReplacement makes a temporary file, which has its folder's permissions.
func createReplacement(final string, _ fs.FileInfo) (*os.File, error) {
	return temporaries.create(final, 0o666)
}

func discard(file *os.File) {
	_ = file.Close() // an open file cannot be removed
	_ = os.Remove(file.Name())
}

func isClosedPipe(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}

func dieOf(s syscall.Signal) {
	os.Exit(128 + int(s))
}

// share has no way to lock a folder, so it never knows that it is alone.
func share(*os.File, func()) {}
