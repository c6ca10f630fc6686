package bucket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

var errReplaced = errors.New("the object was replaced or removed while it was read; try again")

// maxResumes bounds the attempts in a row that bring no byte. The SDK repeats
// each request that fails outright a few times besides.
const maxResumes = 4

// Reader reads one version of an object. Reads that follow each other share a
// request, which is taken up where it broke off if its connection drops.
type Reader struct {
	Object
	ctx    context.Context
	bucket *Bucket

	mu     sync.Mutex
	body   io.ReadCloser // nil between requests
	offset int64         // of body's next byte
}

// Open starts to read an object, or fails with fs.ErrNotExist.
func (b *Bucket) Open(ctx context.Context, key string) (*Reader, error) {
	got, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: &key})
	if err != nil {
		return nil, plain(err)
	}
	if got.ContentLength == nil {
		_ = got.Body.Close()
		return nil, errors.New("the store did not say how long the object is")
	}
	object := Object{key, *got.ContentLength, aws.ToTime(got.LastModified), aws.ToString(got.ETag)}
	return &Reader{Object: object, ctx: ctx, bucket: b, body: got.Body}, nil
}

// ReadAt implements io.ReaderAt.
func (r *Reader) ReadAt(p []byte, offset int64) (n int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if offset != r.offset {
		r.hangUp()
		r.offset = offset
	}
	for failures := 0; n < len(p); {
		if r.offset >= r.Size {
			return n, io.EOF
		}
		if r.body == nil {
			if err := r.resume(); err != nil {
				return n, err
			}
		}
		got, err := r.body.Read(p[n:])
		n += got
		r.offset += int64(got)
		if got > 0 {
			failures = 0
		}
		if err == nil {
			continue
		}
		r.hangUp()
		if r.offset >= r.Size && err != io.EOF {
			return n, plain(err) // the store's checksum of the whole did not match
		}
		if failures == maxResumes || r.ctx.Err() != nil {
			return n, fmt.Errorf("the connection to the store keeps dropping at byte %d (%v)", r.offset, err) //nolint:errorlint // an EOF here must not pass for the end of data
		}
		time.Sleep(time.Duration(failures*failures) * 100 * time.Millisecond)
		failures++
	}
	return n, nil
}

func (r *Reader) resume() error {
	got, err := r.bucket.client.GetObject(r.ctx, &s3.GetObjectInput{
		Bucket: &r.bucket.name, Key: &r.Key, IfMatch: &r.ETag, Range: new(fmt.Sprintf("bytes=%d-", r.offset)),
	})
	if err = plain(err); status(err) == http.StatusPreconditionFailed || status(err) == http.StatusNotFound {
		return errReplaced
	} else if err != nil {
		return err
	}
	// A store may ignore a condition or a range that it does not know.
	switch {
	case aws.ToString(got.ETag) != r.ETag:
		err = errReplaced
	case r.offset > 0 && !strings.HasPrefix(aws.ToString(got.ContentRange), fmt.Sprintf("bytes %d-", r.offset)):
		err = errors.New("the store cannot read from the middle of an object")
	default:
		r.body = got.Body
		return nil
	}
	_ = got.Body.Close()
	return err
}

func (r *Reader) hangUp() {
	if r.body != nil {
		_ = r.body.Close()
		r.body = nil
	}
}

// Close ends the request in progress.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hangUp()
}

// Get returns the whole of a small object, or fails with fs.ErrNotExist.
func (b *Bucket) Get(ctx context.Context, key string) ([]byte, error) {
	r, err := b.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(io.NewSectionReader(r, 0, r.Size))
}
