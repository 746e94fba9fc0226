// SPDX-License-Identifier: Apache-2.0

#include "SkulkCall.hpp"

#include "HAL/PlatformTime.h"
#include "HttpModule.h"
#include "IWebSocket.h"
#include "Interfaces/IHttpResponse.h"
#include "Modules/ModuleManager.h"
#include "Policies/CondensedJsonPrintPolicy.h"
#include "Serialization/JsonSerializer.h"
#include "WebSocketsModule.h"

static FString SkulkUrl(const TCHAR* Scheme, FString Address, const FString& Method)
{
	const bool bHasTls = Address.RemoveFromStart(TEXT("https://"));
	Address.RemoveFromStart(TEXT("http://"));
	Address.RemoveFromEnd(TEXT("/"));
	return FString::Printf(
		TEXT("%s%s://%s/skulk.v1.%s"), Scheme, bHasTls ? TEXT("s") : TEXT(""), *Address, *Method);
}

bool FSkulkError::MayPass() const
{
	return Code == TEXT("ABORTED") || Code == TEXT("CANCELLED") || Code == TEXT("DEADLINE_EXCEEDED")
		|| Code == TEXT("UNAVAILABLE") || IsOverload();
}

bool FSkulkError::IsOverload() const
{
	return Code == TEXT("RESOURCE_EXHAUSTED")
		&& (Message.EndsWith(TEXT("again later")) || Message.EndsWith(TEXT("try again"))
			|| Message.EndsWith(TEXT("slow down"))
			|| Message.EndsWith(TEXT("Threadpool Exhausted")));
}

FSkulkCall::FSkulkCall(const FSkulkOptions& Options, const FString& Method)
	: Patience(Options.SilenceSeconds), Deadline(FPlatformTime::Seconds() + Patience)
{
	TMap<FString, FString> Headers;
	if (!Options.Token.IsEmpty())
	{
		Headers.Add(TEXT("Authorization"), TEXT("Bearer ") + Options.Token);
	}
	Socket = FModuleManager::LoadModuleChecked<FWebSocketsModule>(TEXT("WebSockets"))
		.CreateWebSocket(SkulkUrl(TEXT("ws"), Options.Address, Method), TEXT("skulk"), Headers);
	Socket->OnConnected().AddLambda([In = Inbox] { In->bHasOpened = true; });
	Socket->OnMessage().AddLambda([In = Inbox](const FString& Text) { In->Frames.Add(Text); });
	Socket->OnConnectionError().AddLambda([In = Inbox](const FString& Why) { In->Ending = Why; });
	Socket->OnClosed().AddLambda([In = Inbox](int32 Code, const FString& Why, bool)
	{
		In->CloseCode = Code;
		In->Ending = Why;
	});
	Socket->Connect();
}

FSkulkCall::FSkulkCall(const FSkulkOptions& Options, const FString& Method, const FString& Json)
	: Request(FHttpModule::Get().CreateRequest())
	, Patience(Options.SilenceSeconds)
	, Deadline(FPlatformTime::Seconds() + Patience)
	, bOwesAnswer(true)
{
	Request->SetVerb(TEXT("POST"));
	Request->SetURL(SkulkUrl(TEXT("http"), Options.Address, Method));
	Request->SetHeader(TEXT("Content-Type"), TEXT("application/json"));
	if (!Options.Token.IsEmpty())
	{
		Request->SetHeader(TEXT("Authorization"), TEXT("Bearer ") + Options.Token);
	}
	Request->SetContentAsString(Json);
	Request->OnProcessRequestComplete().BindLambda(
		[In = Inbox](FHttpRequestPtr, FHttpResponsePtr Response, bool bSucceeded)
		{
			In->Ending = FString(TEXT("no reply came"));
			if (bSucceeded && Response.IsValid())
			{
				const FString Body = Response->GetContentAsString();
				const bool bIsError = Response->GetResponseCode() != 200;
				In->Frames.Add(bIsError ? FString::Printf(TEXT("{\"error\":%s}"), *Body) : Body);
			}
		});
	Request->ProcessRequest();
}

FSkulkCall::~FSkulkCall()
{
	if (Socket.IsValid() && !Inbox->Ending.IsSet()) Socket->Close();
	if (Request.IsValid() && !Inbox->Ending.IsSet()) Request->CancelRequest();
}

FString FSkulkCall::Print(const TSharedRef<FJsonObject>& Message)
{
	using FCondensed = TJsonWriterFactory<TCHAR, TCondensedJsonPrintPolicy<TCHAR>>;
	FString Json;
	FJsonSerializer::Serialize(Message, FCondensed::Create(&Json));
	return Json;
}

TSharedPtr<FJsonObject> FSkulkCall::Parse(const FString& Json)
{
	TSharedPtr<FJsonObject> Message;
	if (!FJsonSerializer::Deserialize(TJsonReaderFactory<>::Create(Json), Message)) return nullptr;
	return Message;
}

void FSkulkCall::Send(const FString& Json, double AllowedSeconds)
{
	Socket->Send(Json);
	Patience = AllowedSeconds;
	Deadline = FPlatformTime::Seconds() + Patience;
	bOwesAnswer = true;
}

TSharedPtr<FJsonObject> FSkulkCall::Poll()
{
	if (Error.IsSet()) return nullptr;
	if (Inbox->Frames.Num() > 0)
	{
		const TSharedPtr<FJsonObject> Reply = Parse(Inbox->Frames[0]);
		Inbox->Frames.RemoveAt(0);
		const TSharedPtr<FJsonObject>* Fault = nullptr;
		if (!Reply.IsValid())
		{
			Lose(TEXT("the reply is not Skulk's"));
		}
		else if (Reply->TryGetObjectField(TEXT("error"), Fault))
		{
			Error = FSkulkError{
				(*Fault)->GetStringField(TEXT("code")), (*Fault)->GetStringField(TEXT("message"))};
		}
		else
		{
			bool bIsClosing = false;
			Reply->TryGetBoolField(TEXT("closing"), bIsClosing);
			// After that, it owes its error.
			if (bIsClosing) Deadline = FPlatformTime::Seconds() + Patience;
			bOwesAnswer = bIsClosing;
			return Reply;
		}
	}
	else if (Inbox->CloseCode > 4000)
	{
		// Its reason was lost, and the next try will learn it.
		Error = FSkulkError{TEXT("UNAVAILABLE"), TEXT("the server ended the stream")};
	}
	else if (Inbox->Ending.IsSet())
	{
		Lose(Inbox->Ending.GetValue());
	}
	else if ((bOwesAnswer || !Inbox->bHasOpened) && FPlatformTime::Seconds() > Deadline)
	{
		Lose(FString::Printf(TEXT("it was silent for %g s"), Patience));
		bFellSilent = true;
	}
	return nullptr;
}

void FSkulkCall::Lose(const FString& Cause)
{
	bIsBroken = Inbox->bHasOpened;
	Error = FSkulkError{TEXT("UNAVAILABLE"), TEXT("the server is out of reach: ") + Cause};
}
