document.body.append("Skulk playground");
