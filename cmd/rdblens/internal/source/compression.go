package source

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/readahead"
	"github.com/mholt/archives"
)

// maxZstdWindow is what the zstd program itself accepts unasked, and what its
// --long and --ultra use. The xz library stops at the 64 MiB of xz -9.
const maxZstdWindow = 128 << 20

type matcher interface {
	Match(ctx context.Context, filename string, stream io.Reader) (archives.MatchResult, error)
}

func matches(ctx context.Context, format matcher, head []byte) bool {
	result, err := format.Match(ctx, "", bytes.NewReader(head))
	return err == nil && result.ByStream
}

type compression struct {
	name   string
	format interface {
		matcher
		archives.Decompressor
	}
}

// open decompresses r on a goroutine of its own, a little ahead of the reader.
func (c compression) open(r io.Reader) (io.ReadCloser, error) {
	const buffers, size = 8, 256 << 10
	plain, err := c.format.OpenReader(r)
	if err != nil {
		return nil, err
	}
	return readahead.NewReadCloserSize(plain, buffers, size)
}

// compressions stands in for archives.Identify, which also guesses at formats
// that have no magic number and so could mistake a dump for one.
func compressions() []compression {
	zstdFormat := archives.Zstd{DecoderOptions: []zstd.DOption{zstd.WithDecoderMaxWindow(maxZstdWindow)}}
	return []compression{
		{"gzip data", paddedGzip{}},
		{"zstd data", zstdFormat},
		{"zstd data", startingWith{"\x50\x2a\x4d\x18", zstdFormat}}, // pzstd opens with a skippable frame
		{"lz4 data", archives.Lz4{}},
		{"xz data", archives.Xz{}},
		{"bzip2 data", archives.Bz2{}},
		{"Valkey compressed stream", startingWith{"VCS\x01", valkeyEnvelope{zstdFormat}}},
	}
}

type startingWith struct {
	magic string
	archives.Decompressor
}

func (s startingWith) Match(_ context.Context, _ string, r io.Reader) (archives.MatchResult, error) {
	start := make([]byte, len(s.magic))
	_, err := io.ReadFull(r, start)
	return archives.MatchResult{ByStream: string(start) == s.magic}, err
}

// valkeyEnvelope is what Valkey 9.2 writes with "rdbcompression lz4" or zstd: the
// magic, a version, a codec, a reserved byte, a kind of stream, and one frame.
type valkeyEnvelope struct{ zstd archives.Zstd }

func (v valkeyEnvelope) OpenReader(r io.Reader) (io.ReadCloser, error) {
	var header [7]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	switch string(header[4:]) {
	case "\x01\x00\x01":
		return archives.Lz4{}.OpenReader(r)
	case "\x02\x00\x01":
		return v.zstd.OpenReader(r)
	}
	return nil, fmt.Errorf("codec %d, flags %d and kind %d are not those of a dump", header[4], header[5], header[6])
}

// paddedGzip accepts zeros after a member, as the gzip program does: bsdtar
// pads what it writes to a pipe, and some stores pad to a block.
type paddedGzip struct{ archives.Gz }

func (paddedGzip) OpenReader(r io.Reader) (io.ReadCloser, error) {
	members := &gzipMembers{source: bufio.NewReader(r)}
	return members, members.next()
}

type gzipMembers struct {
	source *bufio.Reader
	member gzip.Reader
}

func (g *gzipMembers) next() error {
	if err := skipZeros(g.source); err != nil {
		return err
	}
	err := g.member.Reset(g.source)
	g.member.Multistream(false)
	if err == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	for {
		n, err := g.member.Read(p)
		if err == io.EOF {
			err = g.next()
		}
		if n > 0 || err != nil || len(p) == 0 {
			return n, err
		}
	}
}

func (g *gzipMembers) Close() error { return nil }

// skipZeros stops before the next other byte, or returns io.EOF if there is none.
func skipZeros(r *bufio.Reader) error {
	for {
		if _, err := r.Peek(1); err != nil {
			return err
		}
		buffered, _ := r.Peek(r.Buffered())
		rest := bytes.TrimLeft(buffered, "\x00")
		if _, err := r.Discard(len(buffered) - len(rest)); err != nil || len(rest) > 0 {
			return err
		}
	}
}
