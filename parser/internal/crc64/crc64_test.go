package crc64

import (
	"math/rand/v2"
	"testing"
)

func TestCheckValue(t *testing.T) {
	if got := Update(0, []byte("123456789")); got != 0xE9C6D914C4B8D9CA {
		t.Errorf("got %#x", got)
	}
}

func TestFoldingEqualsTheTable(t *testing.T) {
	if !canFold {
		t.Skip("this processor has no carry-less multiplication")
	}
	random := rand.NewChaCha8([32]byte{})
	data := make([]byte, 5000)
	_, _ = random.Read(data)
	for n := range len(data) - 16 {
		crc, p := random.Uint64(), data[n%16:][:n]
		if got, want := Update(crc, p), byTable(crc, p); got != want {
			t.Fatalf("%d bytes: got %#x, want %#x", n, got, want)
		}
	}
}

func BenchmarkUpdate(b *testing.B) {
	block := make([]byte, 256<<10)
	b.SetBytes(int64(len(block)))
	for b.Loop() {
		Update(0, block)
	}
}
