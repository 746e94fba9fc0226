// SPDX-License-Identifier: Apache-2.0

#pragma once

#include "Containers/Ticker.h"
#include "SkulkCall.hpp"
#include "SkulkLedger.hpp"

struct FSkulkLatest
{
	// The newest TickResponse, or null before the first.
	TSharedPtr<const FJsonObject> Answer;
	// Whether there is an answer, and the time is past its validUntil.
	bool bExpired = false;
	// The last thing that went wrong since the last answer.
	TOptional<FSkulkError> Error;
	bool bConnected = false;
};

// One match on one level, through skulkd's gateway. It is for the game thread, and never waits on
// the network. Messages are protobuf's JSON, in lowerCamelCase, and are copied. Destroying it
// closes it.
class FSkulkMatch : public FTSTickerObjectBase
{
public:
	// On a LevelDefinition, which is submitted whenever the server lacks it.
	FSkulkMatch(const FSkulkOptions& InOptions, const TSharedRef<FJsonObject>& InDefinition);
	// On a level that the server has.
	FSkulkMatch(const FSkulkOptions& InOptions, const FString& InLevelId);

	// Supersedes a TickRequest that still waits, keeping its events and evidence. Returns its
	// number, which its answer repeats.
	int64 Send(const TSharedRef<FJsonObject>& Request);
	// At a time on the match's clock.
	FSkulkLatest Latest(double Time);
	// Where the newest answer puts an NPC or a seeker, if it has a move.
	TOptional<FVector2D> Position(const FString& Id, double Time) const;
	// Has the server prepare for a WarmLevelRequest's observers and NPCs.
	void Warm(const TSharedRef<FJsonObject>& Sample);
	// Whether a Warm has yet to finish. One that was refused has left the latest error.
	bool IsWarming() const { return Samples.Num() > 0; }
	// Writes the recent ticks, for `skulk replay`. It waits for the disk.
	bool Save(const FString& Path) const;

private:
	// A call that is tried until it is done, with jittered back-off.
	struct FErrand
	{
		TUniquePtr<FSkulkCall> Call;
		double NextTry = 0;
		double Wait = 0;

		bool IsDue() const;
		// Returns why the call failed.
		FSkulkError End();
	};

	virtual bool Tick(float DeltaTime) override;
	void PollSubmission();
	void PollWarming();
	void PollTicks();
	void EndStream();
	void Settle(const FSkulkError& Cause);
	bool NoteMissingLevel(const FSkulkError& Cause);

	FSkulkOptions Options;
	FSkulkLedger Ledger;
	FString LevelId;
	TSharedPtr<FJsonObject> Definition;
	TArray<TSharedRef<FJsonObject>> Samples;
	TOptional<FSkulkError> Error;
	FErrand Submission;
	FErrand Warming;
	FErrand Ticks;
	// A large level may take longer than any tick, so each try has twice as long.
	double SubmitSeconds;
	bool bLacksLevel = false;
	// Connecting is then of no use until there is a new tick.
	bool bWasRefused = false;
	bool bIsFirstTick = false;
	bool bWasToldOfClosing = false;
};
