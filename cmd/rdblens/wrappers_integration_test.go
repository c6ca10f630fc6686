//go:build integration

package main_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/fixtures"
)

// The wrappers come from the programs that people use, not from the libraries that read them.
func TestWrappersOfRealPrograms(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "dump.rdb", fixtures.Demo.Bytes(t))
	put(t, "notes.txt", []byte("no dump"))
	const columns = "--columns=database,type,key,size_in_bytes,encoding,num_elements,expiry_ms,serialized_bytes"
	want := runs(t, 0, "keys", "dump.rdb", columns)
	for _, script := range []string{
		"gzip < dump.rdb",
		"head -c 1000 dump.rdb | gzip; tail -c +1001 dump.rdb | gzip",
		"zstd --long < dump.rdb",
		"pzstd -qc dump.rdb",
		"lz4 < dump.rdb",
		"lz4 -BD -B4 --no-frame-crc -BX < dump.rdb",
		`printf 'VCS\1\1\0\1'; lz4 -BD -B4 -BX < dump.rdb`,
		`printf 'VCS\1\2\0\1'; zstd < dump.rdb`,
		"xz -9 < dump.rdb",
		"xz -T2 --block-size=100000 --check=sha256 < dump.rdb",
		"bzip2 -1 < dump.rdb",
		"tar -cb1 notes.txt dump.rdb",
		"tar -cz --format=posix dump.rdb notes.txt",
		"tar -c --zstd --format=v7 dump.rdb",
		"zip -q - notes.txt dump.rdb",
		"zip -q -fz -Z bzip2 64.zip dump.rdb && cat 64.zip",
	} {
		t.Run(script, func(t *testing.T) {
			whole, err := exec.CommandContext(t.Context(), "bash", "-ec", script).Output()
			must(t, err)
			put(t, "backup", whole)
			if runs(t, 0, "keys", "backup", columns) != want {
				t.Error("the rows differ from the bare dump's")
			}
			if !strings.HasPrefix(script, "zip") {
				piped := exec.CommandContext(t.Context(), "rdblens", "keys", "-", columns)
				piped.Stdin = strings.NewReader(string(whole))
				if got, err := piped.Output(); string(got) != want || err != nil {
					t.Errorf("from a pipe, the rows differ: %v", err)
				}
			}
			changed := slices.Clone(whole)
			changed[len(whole)/2] ^= 0x40
			for _, bad := range [][]byte{changed, whole[:10], whole[:len(whole)/2], whole[:len(whole)-4], whole[:len(whole)-1]} {
				put(t, "backup", bad)
				printed := runs(t, 1, "keys", "backup", "-o", "keys.csv")
				if _, err := os.Stat("keys.csv"); err == nil || strings.Count(printed, "\n") != 1 {
					t.Errorf("%d of %d bytes left an output, or said %q", len(bad), len(whole), printed)
				}
			}
		})
	}
}
