package parser

import (
	"errors"
	"fmt"
)

// An Error says where and why a dump could not be read.
type Error struct {
	Offset  int64  // in bytes from the start of the input
	LastKey []byte // the start of the last key read whole; nil if there was none
	Err     error
}

func (e *Error) Error() string {
	if e.LastKey == nil {
		return fmt.Sprintf("at byte %d, before any key: %v", e.Offset, e.Err)
	}
	return fmt.Sprintf("at byte %d, after key %q: %v", e.Offset, e.LastKey, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

var errTruncated = errors.New("the dump is cut short; copy it again, or wait until it has been saved")

// A fault unwinds a walk. It never leaves the package. Passing an error up from
// every byte read would double the code of the walks and slow them.
type fault struct{ err error }

func fail(err error) { panic(fault{err}) }

// damaged fails with a cause that no server could have written.
func damaged(cause string) {
	fail(errors.New(cause + "; the dump is damaged, so copy or save it again"))
}

// attempt runs walk and returns its fault.
func attempt(walk func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case fault:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	walk()
	return nil
}
