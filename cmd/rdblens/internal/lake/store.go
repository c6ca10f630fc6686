package lake

import (
	"context"
	"io"
	"time"
)

// A store holds a lake's files under slash-separated names. A file appears whole
// or not at all. Errors begin with the file's location.
type store interface {
	location(name string) string
	// read fails with fs.ErrNotExist if there is no such file.
	read(ctx context.Context, name string) ([]byte, error)
	exists(ctx context.Context, name string) (bool, error)
	// list returns the names of the files and folders in a folder, which need not exist.
	list(ctx context.Context, folder string) ([]string, error)
	write(ctx context.Context, name string, data []byte) error
	// writeNew fails with fs.ErrExist if the name is taken.
	writeNew(ctx context.Context, name string, data []byte) error
	draft(ctx context.Context) (Draft, error)
	close()
}

// A Draft is a large file that readers cannot see yet, as its name will depend
// on the whole of what it is made from.
type Draft interface {
	// Close ends the writing, and frees the memory that it took.
	io.WriteCloser
	// Discard drops the file unless it was published, so it can be deferred.
	Discard()
	publish(name string) error
}

// abandoned is the time before which a draft cannot belong to a living run.
func abandoned() time.Time {
	return time.Now().Add(-48 * time.Hour)
}
