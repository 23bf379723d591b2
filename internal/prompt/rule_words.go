package prompt

// The wording of rules. Those that open a clause stand where an order's verb would.
const (
	lastingOpenings phrases = "never|always|no never|must never|must always|must not|don't ever|do not ever|ask me before|ask before|ask me first|check with me|" +
		"only use|only ever|whenever you|every time you|each time you|before you commit|before committing|before every|after every|after each|" +
		"you're not allowed|you are not allowed|stay out of|from now|in future|in the future please|in the future use|in the future don't|in the future always|" +
		"nunca|siempre|jamás|sempre|jamais|toujours utiliser|toujours lancer|pregúntame antes|me pergunte antes|demande-moi avant|frag mich bevor|спрашивай|niemals|nie|никогда|всегда|nigdy|zawsze|nooit|altijd|asla|selalu|jangan pernah|luôn|không bao giờ|đừng bao giờ|" +
		"禁止|严禁|永远|始终使用|始终用|始终保持|一律|绝不|绝对不|请记住|請記住|永遠|절대"
	lastingAnywhere phrases = "from now on|going forward|from here on|for the rest of|at all times|under no circumstances|as a rule|" +
		"must never|must always|sure you always|sure you never|sure to always|want you to never|want you to always|" +
		"remember and save|save in your memory|save to your memory|add to your memory|without asking me|without my permission|without my approval|without permission|without explicit permission|" +
		"a partir de ahora|de ahora en adelante|a partir de agora|de agora em diante|désormais|dorénavant|à partir de maintenant|" +
		"ab jetzt|ab sofort|von nun an|d'ora in poi|отныне|впредь|od teraz|voortaan|bundan sonra|từ giờ|mulai sekarang|" +
		"всегда запускай|всегда используй|всегда пиши|всегда отвечай|你每次都要|항상|从现在|從現在|永远不要|今後は|これからは|常に日本語|앞으로|" +
		"verwende immer|benutze immer|antworte immer|utilise toujours|réponds toujours|usa siempre|responde siempre|usa sempre|use sempre|responda sempre"
	// remarks open as a rule does, and only tell what happens.
	remarks phrases = "never mind|never seen|never saw|never heard|never got|always the|always been|always getting|" +
		"nunca funciona|siempre falla|sempre falha|всегда падает|никогда не работает|nie wiem|nie działa"

	// afterwards opens a rule only with everyTime. Alone it says what comes next.
	afterwards phrases = "以后|以後|今后|今後|之后|之後|往后|往後"
	everyTime  phrases = "都|每|一律|不要|不准|别再|別再|记得|記得|以后请|以後請|今后请|今後請|以后用|以後用"

	wholeProject phrases = "in this project|in this repo|in this repository|in this codebase|for this project|all my projects|any of my projects|every project|" +
		"ce projet|ce dépôt|este proyecto|neste projeto|nesse projeto|diesem projekt|questo progetto|этом проекте|" +
		"这个项目|本项目|所有项目|這個專案|本專案|所有專案|このプロジェクト|このリポジトリ|이 프로젝트"

	// remembering opens the label before a colon, unless it is recollecting.
	remembering  phrases = "remember|rule|new rule|general rule|for the future|for future|recuerda|lembre-se|retiens|souviens-toi|merk dir|merke dir|ricorda|запомни|记住|記住|覚えて|기억해"
	recollecting phrases = "remember when|remember how|remember what|remember the|remember me"

	// talking and languages together ask for the language of the replies, which holds until it is changed.
	talking   phrases = "reply|respond|answer|speak|talk|chat|keep our|responde|responda|réponds|antworte|rispondi|отвечай"
	languages phrases = "english|japanese|chinese|korean|spanish|portuguese|french|german|italian|russian|" +
		"español|inglés|português|français|deutsch|italiano|русском|по-русски"
	// inLanguage and talkingInLanguage ask the same where the verb comes last.
	inLanguage        phrases = "用中文|用繁體中文|用繁体中文|用简体中文|用簡體中文|用繁中|用英文|日本語で|英語で|한국어로|한글로|영어로"
	talkingInLanguage phrases = "回答|回复|回覆|交流|沟通|溝通|对话|對話|答え|返答|返事|返信|応答|会話|話して|답해|답변|대답|대화|말해"

	forbiddingOpenings phrases = "don't|dont|do not|no don't|no do not|you shouldn't|you mustn't|stop using|stop adding|no new dependencies|" +
		"no toques|no uses|no modifiques|no cambies|no borres|no hagas|no edites|no añadas|no agregues|não adicione|não apague|não use|não altere|não mexa|não modifique|não faça|" +
		"ne touche|ne modifie|n'utilise|ne change|ne supprime|n'ajoute|tu ne dois pas|vous ne devez pas|il ne faut pas|no debes|você não deve|du darfst keine|du sollst keine|non devi|нельзя|verwende keine|benutze keine|füge keine|ändere keine|non usare|non modificare|non toccare|" +
		"не трогай|не меняй|не используй|не удаляй|не изменяй|не добавляй|не коммить|не пушь|不要|请不要|请勿|不许|不准|别改|别动"
	// bindingAnywhere forbids or insists. Insisting is emphasis, and does not say for how long.
	bindingAnywhere phrases = "you should not|keep in mind that|remember that|ないで|しないこと|禁止|必ず|絶対に|务必|務必|千万不|千万别|都必须|都必須|前都要|后都要|後都要|项目不要|項目不要|專案不要|项目里不要|项目中不要|" +
		"지 마|지마|지 말|반드시"
	// passing sets a prohibition an end, or ties it to the moment.
	passing phrases = "yet|for now|this time|right now|just|先不要|不要这|暂时|まだ|아직"

	// listTitles head a list in which every item is a rule.
	listTitles phrases = "rules|ground rules|house rules|my rules|some rules|standing rules|conventions|reglas|regras|règles|regeln|regole|правила|规则|ルール|규칙"

	// lifting allows something, or takes words back.
	lifting phrases = "you can|you may|we can now|can now|feel free|go ahead and|is fine|are fine|it's fine|is ok|is okay|it's ok|it's okay|allowed|" +
		"no longer|anymore|any more|no need|don't need|don't have to|forget|ignore|scrap|disregard|drop that|drop the|lift|lifting|lifted|take back|exception|" +
		"changed my mind|instead|switch to|switching to|switched to|stop|" +
		"puedes|ya no|olvida|ignora|pode|não precisa|esqueça|esquece|tu peux|vous pouvez|oublie|plus besoin|darfst|kannst|vergiss|nicht mehr|puoi|dimentica|" +
		"можно|можешь|забудь|больше не|可以|不用|不再|取消|允许|改用|てもいい|ていい|構いません|かまいません|撤回|解除|도 돼|도 됩니다|취소"
	// ruleNames speak of a rule without saying which.
	ruleNames phrases = "that rule|the rule|last rule|my rule|that restriction|what i said|esa regla|essa regra|cette règle|die regel|diese regel|это правило|" +
		"那条规则|这条规则|那个规则|そのルール|さっきのルール|그 규칙"
)
