package lake

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/rdblens/rdblens/cmd/rdblens/internal/bucket"
)

type s3Store struct {
	bucket *bucket.Bucket
	prefix string // empty, or ends in a slash
}

func openS3(ctx context.Context, address string) (store, error) {
	b, prefix, err := bucket.At(ctx, strings.TrimRight(address, "/")+"//")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	s := s3Store{b, strings.TrimSuffix(prefix, "/")}
	b.Sweep(ctx, s.prefix+stagingFolder+"/", abandoned())
	return s, nil
}

func (s s3Store) close() {}

func (s s3Store) location(name string) string {
	return s.bucket.URL(s.prefix + name)
}

func (s s3Store) named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.location(name), err)
}

func (s s3Store) read(ctx context.Context, name string) ([]byte, error) {
	data, err := s.bucket.Get(ctx, s.prefix+name)
	return data, s.named(name, err)
}

func (s s3Store) exists(ctx context.Context, name string) (bool, error) {
	_, err := s.bucket.Stat(ctx, s.prefix+name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, s.named(name, err)
}

func (s s3Store) list(ctx context.Context, folder string) (names []string, err error) {
	for object, err := range s.bucket.List(ctx, s.prefix+folder+"/", "/") {
		if err != nil {
			return nil, s.named(folder, err)
		}
		names = append(names, path.Base(object.Key))
	}
	return names, nil
}

func (s s3Store) write(ctx context.Context, name string, data []byte) error {
	return s.named(name, s.bucket.Put(ctx, s.prefix+name, data))
}

func (s s3Store) writeNew(ctx context.Context, name string, data []byte) error {
	err := s.bucket.PutNew(ctx, s.prefix+name, data)
	if errors.Is(err, errors.ErrUnsupported) {
		return s.write(ctx, name, data) // the caller has just looked
	}
	return s.named(name, err)
}

// s3Draft is uploaded as it is written. The store then copies it to its name.
type s3Draft struct {
	ctx   context.Context
	store s3Store
	name  string
	size  int64

	pipe     *io.PipeWriter
	uploader sync.WaitGroup
	err      error // the uploader's
}

func (s s3Store) draft(ctx context.Context) (Draft, error) {
	r, w := io.Pipe()
	d := &s3Draft{ctx: ctx, store: s, name: stagingFolder + "/." + rand.Text() + ".tmp", pipe: w}
	d.uploader.Go(func() {
		d.err = s.named(d.name, s.bucket.Upload(ctx, s.prefix+d.name, r))
		r.CloseWithError(d.err)
	})
	return d, nil
}

func (d *s3Draft) Write(p []byte) (int, error) {
	d.size += int64(len(p))
	return d.pipe.Write(p)
}

func (d *s3Draft) Close() error {
	_ = d.pipe.Close()
	d.uploader.Wait()
	return d.err
}

func (d *s3Draft) Discard() {
	d.pipe.CloseWithError(fs.ErrClosed)
	if d.uploader.Wait(); d.err == nil {
		d.store.bucket.Discard(d.ctx, d.store.prefix+d.name)
	}
}

func (d *s3Draft) publish(name string) error {
	s := d.store
	return s.named(name, s.bucket.Copy(d.ctx, s.prefix+d.name, s.prefix+name, d.size))
}
