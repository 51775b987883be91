package rows

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestRunsShareADeadLetterFile(t *testing.T) {
	inTree(t, map[string]string{
		"day=2027-03-01/a.csv": "id,port\n1,Oslo\n",
		"b.csv":                "port;id;day\nOslo, west;2;2027-03-02\n",
		"c.csv":                "day,port\n2027-03-03,Oslo\n",
		"z.csv.gz":             packed(t, "day,id,port\n"+strings.Repeat("2027-03-04,9,Oslo\n", 30_000))[:600],
	})
	c, other := contractOf(t, callFields), contractOf(t, callFields)
	other.ID = "other"
	mustCheck(t, splitOptions(other, "b.csv"))
	mustCheck(t, splitOptions(c, "day=2027-03-01/a.csv"))
	mustCheck(t, splitOptions(c, "b.csv"))

	before := load(t, "dead")
	mended := contractOf(t, "\n- {name: day, type: date, required: true}\n- {name: id, type: long, required: true}\n- {name: port, type: string}")
	failing := splitOptions(contractOf(t, "\n- {name: port, type: long}"), "z.csv.gz")
	if _, err := Check(t.Context(), failing); err == nil || load(t, "dead") != before {
		t.Fatalf("a run that fails midway gave %v, and left %d bytes", err, len(load(t, "dead")))
	}

	replay := splitOptions(mended, "dead")
	replay.Replay = true
	replay.DeadLetters = "still"
	got := mustCheck(t, replay)
	if want := "id,port,day\n1,Oslo,2027-03-01\n2,\"Oslo, west\",2027-03-02\n"; load(t, got.out) != want {
		t.Errorf("got %q", load(t, got.out))
	}
	if !got.says("contract 'other', which were not replayed: 1") || !got.says("2 runs") {
		t.Errorf("got %+v", got.Findings)
	}

	// A later layout is held to the contract too.
	mustCheck(t, splitOptions(contractOf(t, "\n- {name: port, type: long}"), "c.csv"))
	if got := mustCheck(t, replay); got.Rows.Good != 2 || fmt.Sprint(got.rules()) != "[id required 1]" {
		t.Errorf("got %+v", got.Findings)
	}
	mended.Outputs[0].Field("id").Required = false
	mended.Outputs[0].Field("id").Nullable = true
	replay.Out = ""
	if got := mustCheck(t, replay); got.Rows.Good != 3 || !got.says("'id' is missing, and is read as NULL") {
		t.Errorf("got %+v", got.Findings)
	}
}

func TestRunsAtTheSameTimeLoseNoLetter(t *testing.T) {
	const runs, rowsEach = 4, 2000
	inTree(t, map[string]string{"a.csv": "id\n" + strings.Repeat("x\n", rowsEach)})
	options := splitOptions(contractOf(t, "\n- {name: id, type: long}"), "a.csv")
	var group sync.WaitGroup
	for range runs {
		group.Go(func() {
			if _, err := Check(t.Context(), options); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got := len(outcome{dlq: "dead"}.letters(t)); got != runs*rowsEach {
		t.Errorf("got %d letters", got)
	}
}

func TestLettersAreAddedOnlyToLetters(t *testing.T) {
	c := contractOf(t, "\n- {name: id, type: long}")
	inTree(t, map[string]string{"a.csv": "id\nx\n", "dead": `{"id": 1}`})
	if _, err := Check(t.Context(), splitOptions(c, "a.csv")); err == nil || load(t, "dead") != `{"id": 1}` {
		t.Errorf("got %v", err)
	}
	inTree(t, map[string]string{"a.csv": "id\nx\n", "dead": `{"version": 1, "format": "jsonl", "payload": "no line end"}`})
	if letters := mustCheck(t, splitOptions(c, "a.csv")).letters(t); len(letters) != 2 {
		t.Errorf("got %+v", letters)
	}
}

func TestAMissingColumnFailsAReplayInWarnMode(t *testing.T) {
	inTree(t, map[string]string{"whole.csv": "id,port\nx,Oslo\n", "short.csv": "id\nx\n"})
	options := splitOptions(contractOf(t, "\n- {name: id, type: long}"), "whole.csv", "short.csv")
	options.Out = ""
	mustCheck(t, options)

	c := contractOf(t, "\n- {name: id, type: string}\n- {name: port, type: string, required: true}")
	got := mustCheck(t, Options{Contract: c, Dataset: c.Outputs[0], Files: []string{"dead"}, Replay: true})
	if fmt.Sprint(got.rules()) != "[port  0]" || got.Rows.Read != 0 {
		t.Errorf("got %+v", got.Findings)
	}
}
