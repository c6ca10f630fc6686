package values_test

import (
	"bytes"
	"io"
	"os"
	"testing"

	"github.com/rdblens/rdblens/fixtures"
	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/values"
)

// BenchmarkExport reads the dump named by $RDBLENS_BENCH, or else the demo dump.
func BenchmarkExport(b *testing.B) {
	dump := fixtures.Demo.Bytes(b)
	if path := os.Getenv("RDBLENS_BENCH"); path != "" {
		var err error
		if dump, err = os.ReadFile(path); err != nil {
			b.Fatal(err)
		}
	}
	for name, x := range map[string]*values.Exporter{
		"json":     values.NewJSON(io.Discard, 0),
		"protocol": values.NewProtocol(io.Discard, values.ProtocolOptions{}),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(dump)))
			b.ReportAllocs()
			for b.Loop() {
				r, err := parser.NewReader(bytes.NewReader(dump))
				if err == nil {
					err = x.Export(r, nil)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
