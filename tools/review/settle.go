package review

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

// Choice is a person's yes or no to a record as Show gave it.
type Choice struct {
	Ref         schemas.Ref
	Approve     bool
	ShownDigest string
}

// ChooseAll gives one verdict to each record. One that cannot be approved is passed over if that is allowed, and else an error.
func ChooseAll(shown []schemas.Waiting, approve, passOver bool) (choices []Choice, err error) {
	for _, record := range shown {
		switch {
		case !approve || record.Obstacle == "":
			choices = append(choices, Choice{Ref: record.Ref, Approve: approve, ShownDigest: record.Digest})
		case !passOver:
			return nil, fmt.Errorf("%s cannot be approved: %s", record.Name(), record.Obstacle)
		}
	}
	return choices, nil
}

// Settle records verdicts. If one cannot stand, none is written. An empty by means the user that git knows.
func Settle(ctx context.Context, p *store.Project, choices []Choice, by, via string) ([]schemas.Settled, error) {
	batch, err := SettleBatch(ctx, p, choices, by, via)
	return batch.Settled, err
}

// SettleBatch is Settle for a caller that may undo it.
func SettleBatch(ctx context.Context, p *store.Project, choices []Choice, by, via string) (batch Batch, err error) {
	if len(choices) == 0 {
		return batch, nil
	}
	err = p.Write(ctx, func(tx *store.Tx) error {
		subjects := make([]subject, len(choices))
		for i, choice := range choices {
			b, err := loadShown(tx.Snapshot, choice.Ref, choice.ShownDigest)
			if err == nil && (choice.Approve || b.task != nil && b.Why == "" || b.promoted()) {
				err = b.approvable()
			}
			if err != nil {
				return err
			}
			if refusal := hiddenOnPage(b.Waiting); refusal != nil && choice.Approve && via == schemas.ViaPage {
				return refusal
			}
			before, err := tx.Raw(b.Ref)
			if err != nil {
				return err
			}
			if choice.Approve && b.item != nil {
				b.vouched = withPresentScope(tx.Snapshot, b.vouched)
			}
			subjects[i] = b
			batch.files = append(batch.files, settledFile{ref: b.Ref, before: before, task: b.task})
		}

		approval := newApproval(tx, by, via)
		contractChanged := false
		for i, b := range subjects {
			save := saveNoteVerdict
			switch {
			case b.item != nil:
				save, contractChanged = saveRuleVerdict, true
			case b.task != nil:
				save = saveTransferVerdict
			}
			status, err := save(tx, b, choices[i].Approve, approval)
			if err != nil {
				return err
			}
			batch.Settled = append(batch.Settled, schemas.Settled{Ref: b.Ref, Status: status})
		}
		if contractChanged {
			batch.pins = map[string][]schemas.RulePin{}
			for _, t := range tx.Catalog.ActiveTasks() {
				batch.pins[t.ID] = t.Rules
			}
			err = pinRules(tx)
		}
		for i, file := range batch.files {
			batch.files[i].after, _ = tx.Raw(file.ref) // If it cannot be read, an undo is refused.
		}
		return err
	})
	return batch, err
}

func (b *subject) approvable() error {
	if b.obstacle == nil {
		return nil
	}
	return b.obstacle
}

// Owner is the name that a person's actions are recorded under: by or, if that is empty, the one that git knows.
func Owner(s *store.Snapshot, by string) string {
	by = strings.TrimSpace(by)
	if by == "" {
		by = cmp.Or(s.Repo.UserName(), os.Getenv("USER"), os.Getenv("USERNAME"), "owner")
	}
	by, _ = secrets.Redact(by)
	return by
}

// newApproval also makes that person the author of what the transaction saves.
func newApproval(tx *store.Tx, by, via string) schemas.Approval {
	by = Owner(tx.Snapshot, by)
	tx.Author = by + " (" + via + ")"
	return schemas.Approval{By: by, At: tx.Now(), Via: via}
}
