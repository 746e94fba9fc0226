// SPDX-License-Identifier: Apache-2.0

#pragma once

#include "CoreMinimal.h"
#include "Dom/JsonObject.h"

// Which tick waits, which is in flight and which were answered. It does no I/O.
class FSkulkLedger
{
public:
	struct FAnsweredTick
	{
		FString EarlierToken;
		TSharedPtr<FJsonObject> Request;
		TSharedPtr<FJsonObject> Response;
	};

	FSkulkLedger(const FString& InMatchId, int32 InKeptTicks);

	static TSharedRef<FJsonObject> Copy(const TSharedPtr<FJsonObject>& Message);

	// Returns the tick's number.
	int64 Add(const TSharedRef<FJsonObject>& Request);
	bool CanSend() const { return Waiting.IsValid() && !InFlight.IsValid(); }
	// Puts the tick that waits in flight, and returns it as JSON.
	FString Take(const FString& LevelId, bool bResumes);
	// Returns whether it is an answer, rather than a closing reply.
	bool Accept(const TSharedRef<FJsonObject>& Reply);
	// The tick in flight, if any, is to be sent again.
	void Retry();
	// For a lost connection. Returns whether the tick in flight is dropped for it.
	bool Blame(bool bIsSilence);
	// Twice as long after each silence, for the server may be making the tick's tables.
	double AllowedSeconds(double SilenceSeconds) const { return SilenceSeconds * (1 << Silences); }
	// Drops the tick in flight or, if there is none, the one that waits.
	void Refuse(const FString& Message);

	TOptional<FVector2D> Position(const FString& Id, double Time) const;
	// As a Recording lists them.
	TArray<TSharedPtr<FJsonValue>> Recorded() const;

	FAnsweredTick Newest;

private:
	TSharedPtr<FJsonObject> Land();

	FString MatchId;
	int32 KeptTicks;
	int64 Count = 0;
	TSharedPtr<FJsonObject> Waiting;
	TSharedPtr<FJsonObject> InFlight;
	// The next tick takes on its events and evidence.
	TSharedPtr<FJsonObject> Refused;
	// What befell the unanswered tick, and those that it has superseded.
	int32 Breaks = 0;
	int32 Silences = 0;
	FString Token;
	TArray<FAnsweredTick> Recent;
};
