package source

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/rdblens/rdblens/cmd/rdblens/internal/bucket"
	"golang.org/x/term"
)

// input is an open file, pipe or object, as it is stored.
type input struct {
	ctx      context.Context
	progress *Progress
	reader   io.Reader
	readerAt io.ReaderAt // nil for a pipe
	size     int64
	modified time.Time
	// verify fails if the bytes read so far may be a mix of two versions.
	verify func() error
	close  func()
}

func openInput(ctx context.Context, name string, progress *Progress) (*input, error) {
	in := &input{ctx: ctx, progress: progress, verify: func() error { return nil }, close: func() {}}
	if bucket.IsURL(name) {
		return in, in.useObject(name)
	}
	file := os.Stdin
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, WithoutPath(err)
		}
		in.close = func() { _ = file.Close() }
	}
	if err := in.useFile(file); err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

func (in *input) useObject(address string) error {
	store, key, err := bucket.At(in.ctx, address)
	if err != nil {
		return err
	}
	if key == "" || strings.HasSuffix(key, "/") {
		return errors.New("is a prefix; name the dumps under it, or give it to rdblens batch")
	}
	object, err := store.Open(in.ctx, key)
	if err != nil {
		return err
	}
	in.reader, in.readerAt = io.NewSectionReader(object, 0, object.Size), object
	in.size, in.modified, in.close = object.Size, object.Modified, object.Close
	return nil
}

func (in *input) useFile(file *os.File) error {
	in.reader = file
	opened, err := file.Stat()
	switch {
	case err != nil:
		return WithoutPath(err)
	case opened.IsDir():
		return errors.New("is a directory; name the dumps in it, or give it to rdblens batch")
	case term.IsTerminal(int(file.Fd())):
		return errors.New("is a terminal; name a dump, or pipe one in")
	case !opened.Mode().IsRegular():
		return nil
	}
	in.readerAt, in.size, in.modified = file, opened.Size(), opened.ModTime()
	// A server replaces its dump by renaming, which leaves this file as it was.
	// cp and rsync --inplace write into it, and a dump may have no checksum.
	in.verify = func() error {
		now, err := file.Stat()
		if err == nil && (now.Size() != in.size || !now.ModTime().Equal(in.modified)) {
			return errors.New("the file changed while it was read; try again once it is complete")
		}
		return WithoutPath(err)
	}
	return nil
}

func (in *input) Read(p []byte) (int, error) {
	n, err := in.account(in.reader.Read(p))
	if err == io.EOF {
		if err := in.verify(); err != nil {
			return n, err
		}
	}
	return n, err
}

func (in *input) ReadAt(p []byte, offset int64) (int, error) {
	return in.account(in.readerAt.ReadAt(p, offset))
}

func (in *input) account(n int, err error) (int, error) {
	in.progress.advance(int64(n))
	if in.ctx.Err() != nil {
		return n, context.Cause(in.ctx)
	}
	return n, WithoutPath(err)
}

// WithoutPath drops the system call and the path, as our errors begin with the name.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
