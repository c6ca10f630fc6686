package parser_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/rdblens/rdblens/parser"
)

func lz4Block(records ...string) string {
	content := strings.Join(records, "")
	var frame bytes.Buffer
	w := lz4.NewWriter(&frame)
	// As Dragonfly does. Neither these options nor a Buffer can fail.
	_ = w.Apply(lz4.BlockSizeOption(lz4.Block64Kb), lz4.ChecksumOption(false), lz4.SizeOption(uint64(len(content))))
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return op(202) + S(frame.String())
}

var zstdEncoder = sync.OnceValues(func() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1))
})

func zstdBlock(records ...string) string {
	encoder, _ := zstdEncoder()
	return op(201) + S(string(encoder.EncodeAll([]byte(strings.Join(records, "")), nil)))
}

func chunk(id int, content string) string { return op(224) + u32(id) + u32(len(content)) + content }

var (
	firstHalf  = "\xFC" + T(5000) + record(2, "set", L(2), S("a"))
	secondHalf = S("b")
	// foldedRecords has a set and a hash whose chunks alternate, in and out of blocks.
	foldedRecords = lz4Block("\xFE\x01", plainKey, chunk(1, firstHalf)) +
		"\xFE\x02" + chunk(2, record(4, "hash", L(1), S("f"))) + zstdBlock("\xFE\x03", plainKey, chunk(1, secondHalf)) +
		chunk(2, S("v")) + plainKey
)

func TestChunkedValuesComeInTheOrderThatTheyBegan(t *testing.T) {
	var got []string
	for _, k := range read(t, unchecked(dragonfly, foldedRecords)) {
		got = append(got, fmt.Sprintf("%d %s %d %d %s", k.Database, k.Key, k.ExpiryMs, k.Serialized, k.parts))
	}
	const want = "[1 k 0 2 [v:v] 1 set 5000 5 [m:a m:b] 2 hash 0 5 [f:f v:v] 3 k 0 2 [v:v] 3 k 0 2 [v:v]]"
	if fmt.Sprint(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// fold saves records as a busy Dragonfly might: some in chunks with others between, and most in blocks.
func fold(random *rand.Rand, records []string) string {
	type unfinished struct {
		id   int
		rest string
	}
	var (
		open   []unfinished
		file   strings.Builder
		buffer []string
	)
	for id := 1; len(records) > 0 || len(open) > 0; id++ {
		i := random.IntN(len(open) + 1)
		if i == len(open) && len(records) > 0 {
			if random.IntN(4) == 0 {
				open = append(open, unfinished{id, records[0]})
			} else {
				buffer = append(buffer, records[0])
			}
			records = records[1:]
		}
		if i < len(open) {
			value := &open[i]
			n := 1 + random.IntN(len(value.rest))
			buffer = append(buffer, chunk(value.id, value.rest[:n]))
			if value.rest = value.rest[n:]; value.rest == "" {
				open = slices.Delete(open, i, i+1)
			}
		}
		if len(buffer) > 0 && random.IntN(8) == 0 {
			bare := func(records ...string) string { return strings.Join(records, "") }
			file.WriteString([]func(...string) string{lz4Block, zstdBlock, bare}[random.IntN(3)](buffer...))
			buffer = nil
		}
	}
	return file.String() + strings.Join(buffer, "")
}

func TestFoldedRecordsGiveTheKeysOfBareOnes(t *testing.T) {
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 2))
		var records []string
		for len(records) < 150 {
			if built := randomKey(random); built.record[0] < 20 {
				records = append(records, "\xFC"+T(random.Int64())+built.record)
			}
		}
		if seed == 0 {
			records[9] = record(0, "long", S(prose(random, 3*parser.MaxPiece)))
		}
		bare, folded := read(t, dump(dragonfly, records...)), read(t, dump(dragonfly, fold(random, records)))
		if !reflect.DeepEqual(bare, folded) {
			t.Errorf("seed %d: %d bare keys differ from %d folded", seed, len(bare), len(folded))
		}
	}
}

func TestBlocksFromTheReferenceLibraries(t *testing.T) {
	// By "lz4 -B4 -BD --no-frame-crc --content-size", whose blocks refer to each other as Dragonfly's do, and "zstd -2 --no-check".
	fromLZ4 := "\x04\x22\x4D\x18\x48\x40\x78\x11\x01\x00\x00\x00\x00\x00\xB9\x13\x01\x00\x00\x9F\x00\x01\x6B\x80\x00\x01\x11\x70\x78\x01\x00" +
		strings.Repeat("\xFF", 256) +
		"\xDF\x50\x78\x78\x78\x78\x78\x1C\x00\x00\x00\x1F\x78\x01\x00" +
		strings.Repeat("\xFF", 17) +
		"\x70\x50\x78\x78\x78\x78\x78\x00\x00\x00\x00"
	fromZstd := "\x28\xB5\x2F\xFD\xA0\x78\x11\x01\x00\x8D\x00\x00\x48\x00\x01\x6B\x80\x00\x01\x11\x70\x78\x01\x00\x6C\x11\x39\x38\x02"
	testLayouts(t, []layoutCase{
		{"LZ4", dragonfly, op(202) + S(fromLZ4), "string raw 70000 70000", "v:" + strings.Repeat("x", 70000)},
		{"zstd", dragonfly, op(201) + S(fromZstd), "string raw 70000 70000", "v:" + strings.Repeat("x", 70000)},
	})
}

func TestFoldedFaults(t *testing.T) {
	lz4Frame, zstdFrame := lz4Block(plainKey)[2:], zstdBlock(plainKey)[2:]
	testFaults(t, []faultCase{
		{"block that is no frame", dragonfly, op(202) + S("not a frame"), "compressed block is invalid"},
		{"empty block", dragonfly, op(202) + S(""), "damaged"},
		{"LZ4 frame without its end", dragonfly, op(202) + S(lz4Frame[:len(lz4Frame)-4]), "damaged"},
		{"zstd frame cut short", dragonfly, op(201) + S(zstdFrame[:len(zstdFrame)-1]), "damaged"},
		{"bytes after an LZ4 frame", dragonfly, op(202) + S(lz4Frame+"?"), "damaged"},
		{"bytes after a zstd frame", dragonfly, op(201) + S(zstdFrame+"?"), "damaged"},
		{"window of a terabyte", dragonfly, op(201) + S("\x28\xB5\x2F\xFD\x00\xF0\x01\x00\x00"), "compressed block is invalid"},
		{"block in a block", dragonfly, lz4Block(lz4Block(plainKey)), "left unfinished"},
		{"end in a block", dragonfly, lz4Block(plainKey, "\xFF", noChecksum), "left unfinished"},
		{"record across blocks", dragonfly, lz4Block(firstHalf) + lz4Block(secondHalf), "ends within a record"},
		{"value never finished", dragonfly, chunk(1, firstHalf) + plainKey, "left unfinished"},
		{"held value never finished", dragonfly, chunk(1, firstHalf) + chunk(2, firstHalf) + chunk(1, secondHalf), "left unfinished"},
		{"chunk beyond its value", dragonfly, chunk(1, plainKey+plainKey), "go on past its end"},
		{"chunk in a chunk", dragonfly, chunk(1, chunk(2, plainKey)), "left unfinished"},
		{"empty chunk", dragonfly, chunk(1, firstHalf) + chunk(1, ""), "chunk is empty"},
	})
}

func TestFaultInABlockIsPlacedInTheFile(t *testing.T) {
	start := dragonfly + lz4Block(strings.Repeat(plainKey, 1000), record(0, "last", S("v")), op(99))
	_, err := decode(unchecked(start), parser.Measures)
	wantFault(t, err, fmt.Sprintf(`at byte %d, after key "last": unknown type or opcode 99`, len(start)))
}

func TestUnfinishedValuesAreBounded(t *testing.T) {
	var chunks strings.Builder
	for id := range 70000 {
		chunks.WriteString(chunk(id+1, firstHalf))
	}
	wantFault(t, measure(unchecked(dragonfly, chunks.String())), "over the limit")
}
