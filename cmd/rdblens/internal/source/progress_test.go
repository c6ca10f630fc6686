package source

import (
	"testing"

	"github.com/cheggaaa/pb/v3"
)

func TestProgressOfPipe(t *testing.T) {
	bar := pb.New(0).Set(pb.Bytes, true).SetTemplateString(unknownTotal).SetCurrent(3 << 20).SetWidth(40)
	if got, want := bar.String(), "3.00 MiB, ..."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
