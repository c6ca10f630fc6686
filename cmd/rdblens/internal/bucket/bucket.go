// Package bucket streams objects from and to S3 and the stores that speak its
// protocol. Credentials, region and endpoint are the AWS SDK's usual settings.
//
// Errors are one short line, and leave the object's name to the caller.
package bucket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
)

const scheme = "s3://"

// IsURL reports whether name has the form s3://bucket/key.
func IsURL(name string) bool {
	return len(name) >= len(scheme) && strings.EqualFold(name[:len(scheme)], scheme)
}

// Bucket is a connection to one bucket.
type Bucket struct {
	name   string
	client *s3.Client
}

var connections struct {
	sync.Mutex
	buckets map[string]*Bucket
}

// At returns the bucket and key of a URL, whose key is taken as it is, with no
// percent-decoding. A bucket is connected to once.
func At(ctx context.Context, address string) (b *Bucket, key string, err error) {
	name, key, _ := strings.Cut(address[len(scheme):], "/")
	if name == "" {
		return nil, "", errors.New("names no bucket; write s3://bucket/key")
	}
	connections.Lock()
	defer connections.Unlock()
	if b = connections.buckets[name]; b != nil {
		return b, key, nil
	}
	if b, err = connect(ctx, name); err != nil {
		return nil, "", err
	}
	if connections.buckets == nil {
		connections.buckets = map[string]*Bucket{}
	}
	connections.buckets[name] = b
	return b, key, nil
}

// silence is how long a connection may deliver nothing before it counts as
// dropped. A store sends white space while it works on a long copy.
const silence = 2 * time.Minute

func connect(ctx context.Context, name string) (*Bucket, error) {
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithDefaultRegion("us-east-1"),
		config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithReadTimeout(silence)))
	if err != nil {
		return nil, fmt.Errorf("the AWS settings cannot be read: %w", err)
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		return nil, fmt.Errorf("no AWS credentials (%w); set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", innermost(err))
	}
	b := &Bucket{name, s3.NewFromConfig(settings, func(o *s3.Options) {
		// Few stores of one's own have a host name for each bucket.
		o.UsePathStyle = o.BaseEndpoint != nil && !strings.EqualFold(os.Getenv("AWS_S3_FORCE_PATH_STYLE"), "false")
	})}
	_, err = b.client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &name})
	response, answered := errors.AsType[*awshttp.ResponseError](err)
	switch {
	case err == nil:
	case !answered || response.HTTPStatusCode() == 0:
		return nil, plain(err)
	case response.HTTPStatusCode() == http.StatusNotFound:
		return nil, errors.New("no such bucket")
	default: // even a refusal names the bucket's region, and its objects may be open to us
		b.client = s3.New(b.client.Options(), func(o *s3.Options) {
			o.Region = cmp.Or(response.Response.Header.Get("X-Amz-Bucket-Region"), o.Region)
		})
	}
	return b, nil
}

// URL returns the address of a key.
func (b *Bucket) URL(key string) string {
	return scheme + b.name + "/" + key
}

// Object describes one version of an object.
type Object struct {
	Key      string
	Size     int64
	Modified time.Time
	ETag     string
}

// Stat describes an object, or fails with fs.ErrNotExist.
func (b *Bucket) Stat(ctx context.Context, key string) (Object, error) {
	head, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: &key})
	if err != nil {
		return Object{}, plain(err)
	}
	return Object{key, aws.ToInt64(head.ContentLength), aws.ToTime(head.LastModified), aws.ToString(head.ETag)}, nil
}

// List yields the objects whose keys start with prefix. With a delimiter, each
// folder comes as an Object that has only a Key, in place of what it holds.
func (b *Bucket) List(ctx context.Context, prefix, delimiter string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		request := &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: &prefix}
		if delimiter != "" {
			request.Delimiter = &delimiter
		}
		for pages := s3.NewListObjectsV2Paginator(b.client, request); pages.HasMorePages(); {
			page, err := pages.NextPage(ctx)
			if err != nil {
				yield(Object{}, plain(err))
				return
			}
			for _, folder := range page.CommonPrefixes {
				if !yield(Object{Key: aws.ToString(folder.Prefix)}, nil) {
					return
				}
			}
			for _, o := range page.Contents {
				if !yield(Object{aws.ToString(o.Key), aws.ToInt64(o.Size), aws.ToTime(o.LastModified), aws.ToString(o.ETag)}, nil) {
					return
				}
			}
		}
	}
}

// refusal is a store's answer to a request that it did not carry out.
type refusal struct {
	status int
	text   string
}

func (r *refusal) Error() string { return r.text }

func (r *refusal) Is(target error) bool {
	return target == fs.ErrNotExist && r.status == http.StatusNotFound
}

// status returns the HTTP status behind an error of plain's, or 0.
func status(err error) int {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.status
	}
	return 0
}

// plain reduces the SDK's chain of operations, attempts and request ids to the cause.
func plain(err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the connection to the store failed (%v)", failed.Err) //nolint:errorlint // an EOF here must not pass for the end of data
	}
	response, answered := errors.AsType[*awshttp.ResponseError](err)
	answer, understood := errors.AsType[smithy.APIError](err)
	if !answered || !understood {
		return fmt.Errorf("the request failed (%v)", innermost(err)) //nolint:errorlint // as above
	}
	r := &refusal{response.HTTPStatusCode(), "the store answered " + answer.ErrorCode()}
	if message := strings.Join(strings.Fields(answer.ErrorMessage()), " "); message != "" && message != answer.ErrorCode() {
		r.text += " (" + message + ")"
	}
	switch r.status {
	case http.StatusNotFound:
		r.text = "no such object"
	case http.StatusForbidden:
		r.text += "; check the credentials and what they may do"
	}
	return r
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
