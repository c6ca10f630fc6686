package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/rdblens/rdblens/fixtures"
)

func TestSavedSummaryAsWindowsKeepsIt(t *testing.T) {
	var z summarizer
	s, err := z.summarize(t.Context(), fixtures.Demo.Path())
	if err != nil {
		t.Fatal(err)
	}
	var want strings.Builder
	if err := s.WriteJSON(&want); err != nil {
		t.Fatal(err)
	}
	for _, e := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		saved, err := e.NewEncoder().Bytes([]byte(strings.ReplaceAll("\n"+want.String(), "\n", "\r\n")))
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "saved")
		if err := os.WriteFile(path, saved, 0o600); err != nil {
			t.Fatal(err)
		}
		loaded, err := z.summarize(t.Context(), path)
		if err != nil {
			t.Fatal(e, err)
		}
		var got strings.Builder
		if err := loaded.WriteJSON(&got); err != nil || got.String() != want.String() {
			t.Errorf("in %v the summary is not the same: %v", e, err)
		}
	}
}
