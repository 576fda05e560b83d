package record

import "fmt"

// The files of a batch folder. Its summary is SummaryFile, as in a run folder.
const (
	ResultsFile    = "results.json"
	BatchJUnitFile = "junit.xml"
	BatchHTMLFile  = "report.html"
	JournalFile    = "trials.jsonl" // a line for each trial that has ended
	TrialsDir      = "trials"       // holds the run folders, as VARIANT/CASE/NUMBER
)

// VerdictUndecided is that of a shard whose trials have all ended: only the merged shards can pass or fail.
const VerdictUndecided Verdict = "undecided"

// Batch is what results.json holds.
type Batch struct {
	Format  int     `json:"format"`
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Class   Class   `json:"class,omitempty"` // set when one cause stopped the batch
	Cause   string  `json:"cause,omitempty"`

	Version   string      `json:"version"`
	Trials    int         `json:"trials"` // of each case and variant, over all shards
	Shard     Shard       `json:"shard,omitzero"`
	Require   Requirement `json:"require"`
	Sandboxed bool        `json:"sandboxed"`
	Scripted  bool        `json:"scripted"`
	Variants  []*Variant  `json:"variants"`
}

// Shard is one part of a batch, counted from 1. The zero value is the whole batch.
type Shard struct {
	Index int `json:"index"`
	Of    int `json:"of"`
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

// Requirement is what each variant must reach.
type Requirement struct {
	PassRate     *float64 `json:"pass_rate,omitempty"      yaml:"pass_rate,omitempty"` // nil: every trial must pass
	MaxErrorRate *float64 `json:"max_error_rate,omitempty" yaml:"max_error_rate,omitempty"`
}

// Tally counts trials. Errors are in no rate.
type Tally struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Errors  int `json:"errors"`
	Pending int `json:"pending"` // yet to end
}

// Plus returns the sum of both.
func (t Tally) Plus(other Tally) Tally {
	return Tally{t.Passed + other.Passed, t.Failed + other.Failed, t.Errors + other.Errors, t.Pending + other.Pending}
}

// Judged counts the trials that said something about the work.
func (t Tally) Judged() int { return t.Passed + t.Failed }

// Total counts all trials.
func (t Tally) Total() int { return t.Judged() + t.Errors + t.Pending }

// Variant is how one agent did on all cases.
type Variant struct {
	Name string `json:"name"`
	Tally
	PassRate *float64        `json:"pass_rate"` // the mean over cases; nil where no trial was judged
	Interval [2]float64      `json:"interval"`
	PassAtK  map[int]float64 `json:"pass_at_k"`
	PassAllK map[int]float64 `json:"pass_all_k"`
	Flaky    []string        `json:"flaky"` // the cases that both passed and failed
	Spent    Spending        `json:"spent"`
	PerPass  *Spending       `json:"per_pass,omitempty"` // all that was spent, over the passes

	Baseline    *Comparison `json:"baseline,omitempty"`
	VersusFirst *Comparison `json:"versus_first,omitempty"` // with the first variant; it decides nothing
	Cases       []*Case     `json:"cases"`
}

// Case is how one variant did on one spec.
type Case struct {
	ID string `json:"id"`
	Tally
	Interval    [2]float64 `json:"interval"`
	Baseline    *Tally     `json:"baseline,omitempty"`
	Base        string     `json:"base"`
	Fingerprint string     `json:"fingerprint"` // of all that its trials are given
	Trials      []Trial    `json:"trials"`      // those that have ended, by number
}

// Trial is one run of a batch.
type Trial struct {
	Number      int      `json:"number"`
	Verdict     Verdict  `json:"verdict"`
	Class       Class    `json:"class,omitempty"`
	Cause       string   `json:"cause,omitempty"`
	Spent       Spending `json:"spent"`
	EditedTests bool     `json:"edited_tests,omitempty"`
	Dir         string   `json:"dir,omitempty"` // its run folder, from the batch folder
	Digest      string   `json:"digest,omitempty"`
}

// Spending is what trials took.
type Spending struct {
	Seconds float64 `json:"seconds"`
	Tokens  int64   `json:"tokens"`
	USD     float64 `json:"usd,omitempty"` // only of specs that give prices
}

// Trend is the verdict of a comparison.
type Trend string

// Inconclusive means that the data cannot tell, not that nothing changed.
const (
	Better       Trend = "better"
	Worse        Trend = "worse"
	Inconclusive Trend = "inconclusive"
)

// Comparison sets a variant against another, on the cases that both have judged.
type Comparison struct {
	Verdict    Trend   `json:"verdict"`
	Cases      int     `json:"cases"`
	Improved   int     `json:"improved"`
	Regressed  int     `json:"regressed"`
	Difference float64 `json:"difference"` // of the mean pass rates
	PValue     float64 `json:"p_value"`
}

// Tally counts the trials of all variants.
func (b *Batch) Tally() (sum Tally) {
	for _, variant := range b.Variants {
		sum = sum.Plus(variant.Tally)
	}
	return sum
}

// Complete reports whether every trial has ended.
func (b *Batch) Complete() bool {
	return b.Tally().Pending == 0 && b.Class == ""
}

// Red reports whether the batch should fail a job.
func (b *Batch) Red() bool { return b.Verdict != VerdictPass && b.Verdict != VerdictUndecided }
