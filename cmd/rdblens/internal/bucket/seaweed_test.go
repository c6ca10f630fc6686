//go:build integration

package bucket

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"testing"
	"testing/iotest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/rdblens/rdblens/fixtures/s3server"
)

func TestWritingToSeaweedFS(t *testing.T) {
	store, ctx := s3server.New(t), t.Context()
	b, err := connect(ctx, s3server.Bucket)
	must(t, err)
	data := noise(2*partSize + 1000)

	const draft, final = "a b+%20/键/.draft", "dt=2026-03-01/final"
	must(t, b.Upload(ctx, draft, io.MultiReader(bytes.NewReader(data))))
	defer func(was int64) { copyPartSize = was }(copyPartSize)
	for _, copyPartSize = range []int64{copyPartSize, 6 << 20} {
		must(t, b.Copy(ctx, draft, final, int64(len(data))))
		if got, err := b.Get(ctx, final); err != nil || !bytes.Equal(got, data) {
			t.Errorf("copied in parts of %d: %d bytes, %v", copyPartSize, len(got), err)
		}
		b.Discard(ctx, final)
	}

	if b.Upload(ctx, "cut", io.MultiReader(bytes.NewReader(data), iotest.ErrReader(io.ErrUnexpectedEOF))) == nil {
		t.Error("an upload passed though its input failed")
	}
	if _, err := b.Stat(ctx, "cut"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after a failed upload: %v", err)
	}
	unfinished, err := store.Client.ListMultipartUploads(ctx, &s3.ListMultipartUploadsInput{Bucket: &b.name})
	if err != nil || len(unfinished.Uploads) > 0 {
		t.Errorf("unfinished uploads: %v, %v", unfinished, err)
	}

	must(t, b.PutNew(ctx, "claims/a", []byte("first")))
	if err := b.PutNew(ctx, "claims/a", []byte("second")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second claim gave %v", err)
	}
	for _, c := range []struct {
		before time.Duration
		want   string
	}{{-time.Hour, "first"}, {time.Hour, ""}} {
		b.Sweep(ctx, "claims/", time.Now().Add(c.before))
		if got, err := b.Get(ctx, "claims/a"); string(got) != c.want {
			t.Errorf("after a sweep to %v: %q, %v", c.before, got, err)
		}
	}

	if _, err := connect(ctx, "absent"); err == nil || err.Error() != "no such bucket" {
		t.Errorf("connecting to an absent bucket: %v", err)
	}
}
