package bucket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/feature/s3/transfermanager"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go/encoding/httpbinding"
)

// Put stores a small object.
func (b *Bucket) Put(ctx context.Context, key string, data []byte) error {
	return b.put(ctx, key, data, nil)
}

// PutNew is Put, but fails with fs.ErrExist if the key is taken. That may also
// be by this very call, whose first answer was lost.
func (b *Bucket) PutNew(ctx context.Context, key string, data []byte) error {
	err := b.put(ctx, key, data, new("*"))
	switch status(err) {
	case http.StatusPreconditionFailed:
		return fs.ErrExist
	case http.StatusNotImplemented:
		return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	}
	return err
}

func (b *Bucket) put(ctx context.Context, key string, data []byte, ifNoneMatch *string) error {
	request := &s3.PutObjectInput{Bucket: &b.name, Key: &key, Body: bytes.NewReader(data), IfNoneMatch: ifNoneMatch}
	if path.Ext(key) == ".html" {
		request.ContentType = new("text/html; charset=utf-8")
	}
	_, err := b.client.PutObject(ctx, request, func(o *s3.Options) {
		o.Retryer = retry.AddWithErrorCodes(o.Retryer, "ConditionalRequestConflict")
	})
	return plain(err)
}

// partSize allows an object of 78 GiB, as an upload has at most 10,000 parts.
const partSize = 8 << 20

// Upload stores what r gives, holding a few parts in memory at a time. Nothing
// appears under the key unless r ends with io.EOF.
func (b *Bucket) Upload(ctx context.Context, key string, r io.Reader) error {
	uploader := transfermanager.New(b.client, func(o *transfermanager.Options) {
		o.PartSizeBytes, o.MultipartUploadThreshold, o.Concurrency = partSize, partSize, 1
		o.RequestChecksumCalculation = b.client.Options().RequestChecksumCalculation
	})
	_, err := uploader.UploadObject(ctx, &transfermanager.UploadObjectInput{Bucket: &b.name, Key: &key, Body: r})
	return plain(err)
}

// copyPartSize is well within the 5 GiB that one request may copy.
var copyPartSize int64 = 1 << 30

// Copy has the store copy an object of the given size. The copy appears whole or not at all.
func (b *Bucket) Copy(ctx context.Context, from, to string, size int64) error {
	source := httpbinding.EscapePath(b.name+"/"+from, false)
	if size <= copyPartSize {
		_, err := b.client.CopyObject(ctx, &s3.CopyObjectInput{Bucket: &b.name, Key: &to, CopySource: &source})
		return plain(err)
	}
	upload, err := b.client.CreateMultipartUpload(ctx, &s3.CreateMultipartUploadInput{Bucket: &b.name, Key: &to})
	if err != nil {
		return plain(err)
	}
	if err = b.copyParts(ctx, source, to, size, upload.UploadId); err != nil {
		b.abort(ctx, &to, upload.UploadId)
	}
	return plain(err)
}

func (b *Bucket) copyParts(ctx context.Context, source, to string, size int64, upload *string) error {
	var parts []types.CompletedPart
	for start := int64(0); start < size; start += copyPartSize {
		number := int32(len(parts) + 1)
		part, err := b.client.UploadPartCopy(ctx, &s3.UploadPartCopyInput{
			Bucket: &b.name, Key: &to, UploadId: upload, PartNumber: &number,
			CopySource: &source, CopySourceRange: new(fmt.Sprintf("bytes=%d-%d", start, min(start+copyPartSize, size)-1)),
		})
		if err != nil {
			return err
		}
		if part.CopyPartResult == nil {
			return errors.New("the store did not confirm a part")
		}
		parts = append(parts, types.CompletedPart{PartNumber: &number, ETag: part.CopyPartResult.ETag})
	}
	_, err := b.client.CompleteMultipartUpload(ctx, &s3.CompleteMultipartUploadInput{
		Bucket: &b.name, Key: &to, UploadId: upload, MultipartUpload: &types.CompletedMultipartUpload{Parts: parts},
	})
	return err
}

func (b *Bucket) abort(ctx context.Context, key, upload *string) {
	_, _ = b.client.AbortMultipartUpload(ctx, &s3.AbortMultipartUploadInput{Bucket: &b.name, Key: key, UploadId: upload})
}

// Discard deletes an object, if it is there and the store lets us.
func (b *Bucket) Discard(ctx context.Context, key string) {
	_, _ = b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: &key})
}

// Sweep discards the objects and unfinished uploads under prefix that date from
// before a time, as far as the store lets us.
func (b *Bucket) Sweep(ctx context.Context, prefix string, before time.Time) {
	for object, err := range b.List(ctx, prefix, "") {
		if err == nil && object.Modified.Before(before) {
			b.Discard(ctx, object.Key)
		}
	}
	unfinished, err := b.client.ListMultipartUploads(ctx, &s3.ListMultipartUploadsInput{Bucket: &b.name, Prefix: &prefix})
	if err != nil {
		return
	}
	for _, upload := range unfinished.Uploads {
		if began := aws.ToTime(upload.Initiated); !began.IsZero() && began.Before(before) {
			b.abort(ctx, upload.Key, upload.UploadId)
		}
	}
}
