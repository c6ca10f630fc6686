package main_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/rdblens/rdblens/fixtures"
)

func tarOf(t *testing.T, names []string, contents ...[]byte) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for i, content := range contents {
		must(t, w.WriteHeader(&tar.Header{Name: names[i], Size: int64(len(content))}))
		_, err := w.Write(content)
		must(t, err)
	}
	must(t, w.Close())
	return out.Bytes()
}

func TestBatchBadDumpsFailAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	good := dumpOf(night, "good")
	put(t, "in/cut", fixtures.Demo.Bytes(t)[:300_000])
	put(t, "in/empty.rdb", nil)
	put(t, "in/page.rdb.gz", []byte("<html>"))
	put(t, "in/all.tar", tarOf(t, []string{"a.rdb", "b.rdb", "c.rdb"}, good[:20], []byte("text"), dumpOf(night, "member")))
	put(t, "in/z\n\x1b.rdb", good)
	for range 2 {
		wantIn(t, runs(t, 1, "batch", "in", "absent", "-o", "lake"), "6 failed", `in/z\x0a\x1b.rdb`,
			"in/cut: at byte", "in/empty.rdb: named like a dump, but empty", "in/page.rdb.gz: named like a dump",
			"in/all.tar/a.rdb: at byte", "in/all.tar/b.rdb: named like a dump", "absent: ")
		wantKeys(t, "lake", "good", "member")
	}
	if litter, err := os.ReadDir("lake/_state/staging"); err != nil || len(litter) > 0 {
		t.Errorf("left in staging: %v, %v", litter, err)
	}
}

// Only the checksum at the very end of the gzip data can vouch for a member that has none.
func TestBatchTrustsNothingUncheckedInADamagedArchive(t *testing.T) {
	t.Chdir(t.TempDir())
	archive := gzipped(tarOf(t, []string{"checked.rdb", "unchecked.rdb", "log"}, fixtures.Awkward.Bytes(t), dumpOf(night, "unchecked"), make([]byte, 1<<20)))
	archive[len(archive)-5] ^= 1
	put(t, "all.tgz", archive)
	wantIn(t, runs(t, 1, "batch", "all.tgz", "-o", "lake"), "all.tgz: the gzip data cannot be unpacked")
	wantKeys(t, "lake", keysOf(t, fixtures.Awkward)...)

	archive[len(archive)-5] ^= 1
	put(t, "all.tgz", archive)
	runs(t, 0, "batch", "all.tgz", "-o", "lake")
	wantKeys(t, "lake", append(keysOf(t, fixtures.Awkward), "unchecked")...)
	wantIn(t, runs(t, 0, "batch", "all.tgz", "-o", "lake"), "2 skipped")
}

func TestBatchFailsOnARotatedFileThatIsNoDump(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "in/dump.rdb", dumpOf(night, "good"))
	for _, name := range []string{"dump.rdb.1", "dump.rdb-20260301.gz", "dump.rdb.2026-03-01T030000Z", "dump.rdb.md5", "dump.rdb.sha256"} {
		put(t, "in/"+name, nil)
	}
	wantIn(t, runs(t, 1, "batch", "in", "-o", "lake"), "1 done, 0 skipped, 3 failed; 2 other files")
}

func TestBatchDoesNotPassOverADumpInAWrappedZip(t *testing.T) {
	t.Chdir(t.TempDir())
	zipOf := func(name string) []byte {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		member, err := w.Create(name)
		must(t, err)
		_, err = member.Write(dumpOf(night, "zipped"))
		must(t, errors.Join(err, w.Close()))
		return out.Bytes()
	}
	put(t, "all.tar", tarOf(t, []string{"a.rdb", "shop.zip", "logs.zip"}, dumpOf(night, "a"), zipOf("dump.rdb"), zipOf("log")))
	wantIn(t, runs(t, 1, "batch", "all.tar", "-o", "lake"), "all.tar/shop.zip: a zip archive cannot be read inside", "1 done, 0 skipped, 1 failed")
}
