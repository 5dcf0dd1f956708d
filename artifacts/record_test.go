package artifacts

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/artifacts/store/storetest"
)

func TestTheFirstRecordWins(t *testing.T) {
	s := Sequence[string]{store: &storetest.Memory{}, folder: "f/"}
	first, err := s.Append(t.Context(), s.Start(), "first")
	if err != nil {
		t.Fatal(err)
	}
	if again, err := s.Append(t.Context(), s.Start(), "first"); err != nil || again != first {
		t.Errorf("repeating a write gives %v, %v", again, err)
	}
	if _, err := s.Append(t.Context(), s.Start(), "second"); !errors.Is(err, store.ErrExists) {
		t.Errorf("a rival write gives %v", err)
	}
}

func TestNewerFormatsAreNamed(t *testing.T) {
	line := `{"format":2,"value":[]}`
	_, record := parseRecord[Head]("k", []byte(line+"\n"+string(Sum([]byte(line)))+"\n"))
	_, object := decode[[]Step]("k", []byte{2})
	for _, err := range []error{record, object} {
		if err == nil || !strings.Contains(err.Error(), "newer evolane") {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(`{"format":1,"previous":"a","value":{"steps":3,"spent":{"infill":2}}}`), []byte("\n"))
	f.Fuzz(func(t *testing.T, line, end []byte) {
		record, err := parseRecord[Head]("k", bytes.Join([][]byte{line, []byte("\n"), []byte(Sum(line)), end}, nil))
		if err == nil && !bytes.Contains(line, []byte("\n")) && (record.Hash != Sum(line) || string(end) != "\n") {
			t.Errorf("accepted with the hash %s and the end %q", record.Hash, end)
		}
	})
}

func TestSinceFindsTheLastRecord(t *testing.T) {
	s := Sequence[int]{store: &storetest.Memory{}, folder: "f/"}
	records := []Record[int]{{Link: s.Start()}}
	for n := 1; n <= 20; n++ {
		last, err := s.Append(t.Context(), records[n-1].Link, n)
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, last)
		for _, known := range records {
			if got, err := s.Since(t.Context(), known); got != last || err != nil {
				t.Fatalf("from record %d of %d: %v, %v", known.Number, n, got, err)
			}
		}
	}
}
