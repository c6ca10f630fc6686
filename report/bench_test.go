package report_test

import (
	"io"
	"os"
	"testing"

	"github.com/rdblens/rdblens/fixtures"
	"github.com/rdblens/rdblens/report"
)

// BenchmarkRows writes the rows of the dump named by $RDBLENS_BENCH, or of the demo.
func BenchmarkRows(b *testing.B) {
	dump := fixtures.Demo.Bytes(b)
	if path := os.Getenv("RDBLENS_BENCH"); path != "" {
		var err error
		if dump, err = os.ReadFile(path); err != nil {
			b.Fatal(err)
		}
	}
	formats := map[string]func(io.Writer, []report.Column) report.Writer{"csv": report.NewCSV, "jsonl": report.NewJSONLines}
	for name, newWriter := range formats {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(dump)))
			for b.Loop() {
				if err := report.Copy(open(b, dump), nil, newWriter(io.Discard, report.Columns(false))); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
