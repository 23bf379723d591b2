package prompt

// The table of trouble has two parts, one for each speaker. People complain in
// endless ways, so their part holds only the plainest; a model answers in few,
// and mostly in English. A phrase belongs here only if it finds stuck sessions
// that the others miss. Within a row, a phrase comes before those that are part of it.

var personRows = []tagRow{
	{reviews, "English", "severity|findings|^ high|^ medium|^ low|p1|p2"},

	{harmless, "English", "still need|still needs|still want|still think|still feel|still works|still working|still passes|can still|but still|try again|run again|" +
		"error handling|error message|error messages|no error|no errors"},
	{harmless, "Chinese", "错误处理|錯誤處理|没有问题|不错"},
	{harmless, "Japanese", "エラー処理|エラー時|エラーハンドリング"},

	{persists, "English", "still not|still no|still doesn't|still does not|still fails|still failing|still broken|same error|same issue|same problem|" +
		"same result|^ same thing|^ no change|^ no changes|no difference|no luck|didn't work|did not work|didn't help|didn't fix|did not fix|not fixed|" +
		"haven't fixed|persists|error remains|issue remains|problem remains|bug is back|error is back|even worse"},
	{persists, "Spanish", "mismo error|mismo problema|sigue sin|sigue igual|no funcionó"},
	{persists, "Portuguese", "mesmo erro|mesmo problema|mesma coisa|continua dando|continua sem|não funcionou|nada mudou"},
	{persists, "French", "même erreur|même problème|toujours pas|toujours pareil"},
	{persists, "German", "gleiche fehler|gleicher fehler|gleiche problem"},
	{persists, "Italian", "stesso errore|stesso problema|ancora non"},
	{persists, "Russian", "та же ошибка|то же самое|не помогло|ничего не изменилось"},
	{persists, "Chinese", "还是不|还是没|还是无法|还是报错|还是一样|还是有|还是会|还是显示|没解决|没有解决|没变化|没有变化|還是不|還是沒|還是一樣|還是會"},
	{persists, "Japanese", "変わってな|変わっていな|変わっていません|変わらな|直ってな|直っていな|改善していな|改善しな|解消しません|同じエラー"},
	{persists, "Korean", "똑같아|같은 오류|같은 에러|그대로야"},

	{supposes, "English", "^ is|^ are|^ do|^ does|^ can|^ will|^ add|^ handle|if|whether|should|would|must|make sure|ensure|in case|i mean"},
	{supposes, "Chinese", "如果|确保|不要|是否"},
	{supposes, "Japanese", "ように|場合|もし"},

	{still, "English", "still"},
	{still, "other Latin", "sigue|todavía|ainda|immer noch|nog steeds|nadal|hâlâ|vẫn|masih"},
	{still, "other scripts", "всё ещё|все еще|по-прежнему|仍然|依然|依旧|相変わらず|여전히|아직도"},
	{again, "English", "again"},
	{again, "other Latin", "otra vez|de novo|encore|wieder"},
	{again, "other scripts", "опять|снова|又|还是|還是|まだ|また|아직|계속"},

	{fault, "English", "is not|are not|isn't|does not|doesn't|doesnt|can't see|don't see|dont see|don't work|not work|not working|not showing|not appear|" +
		"broken|broke|fails|failed|failing|error|errors|wrong|nothing|stuck|hangs|" +
		"crash|crashes|is empty|blank|debug|^ nope"},
	{fault, "other Latin", "no funciona|não funciona|não aparece|erro|falla|erreur|marche pas|fonctionne pas|funktioniert nicht|geht nicht|fehler|" +
		"non funziona|nie działa|çalışmıyor|lỗi"},
	{fault, "Russian", "не работает|ошибка|ошибку"},
	{fault, "Chinese", "不行|不了|不对|报错|错误|失败|无法|打不开|卡住|为空|没有反应|没反应|没有显示|没显示|報錯|錯誤|失敗|無法"},
	{fault, "Japanese", "エラー|動かない|動きません|できない|できません|されない|されず|されません|失敗し"},
	{fault, "Korean", "안 돼|안돼|안됨|안 되|안되|안 된|안된|안 나|오류|에러"},

	{works, "English", "it works|works now|working now|now it's working|now is working|that worked|it worked|that fixed|fixed it|is fixed|that did it|" +
		"^ fixed|^ works|^ perfect|looks good|all good|^ thanks|^ thank you"},
	{works, "other Latin", "ya funciona|funcionou|ça marche|funktioniert jetzt"},
	{works, "other scripts", "заработало|可以了|解决了|成功了|直った|直りました|できた|できました|動いた|해결됐|잘 돼|잘 되"},
	{doubts, "English", "but|not|until"},
	{doubts, "other Latin", "pero|mas|mais|aber|não"},
	{doubts, "other scripts", "но|但|たが|けど"},
}

var agentRows = []tagRow{
	{harmless, "English", "0 failed|0 failures|no failures|no errors|nothing fails|previously failing|were failing|was failing"},

	{retries | admits, "English", "still failing|still fails|still fail"},
	{retries, "English", "different approach|another approach|debug logging|add a debug|add logging|add some debug|add debug|more logging|still isn't|" +
		"still doesn't|still not working|still showing|still getting|same error|isn't working|previous fix|issue persists|error persists|problem persists"},
	{retries, "other scripts", "问题仍然|仍然失败|仍然没|还是失败|问题持续|换一种方|换个方|まだ|여전히|다른 방법"},

	{diagnoses | retries, "English", "found the real|real problem|real issue|real cause|actual cause|actual problem|actual issue"},
	{diagnoses | sumsUp, "English", "the issue was|the problem was"},
	{sumsUp, "English", "^ fixed|^ done|^ all done|summary"},
	{sumsUp, "other scripts", "已修复|修复完成|总结|修正しました|修正済み"},

	{diagnoses, "English", "found it|found the issue|found the problem|found the bug|found the cause|root cause|" +
		"the issue is|the problem is|the bug is|the error is|the error shows|the error means|likely cause|" +
		"the cause is|see the issue|see the problem|that's the problem|that's the bug|the culprit|what's happening"},
	{diagnoses, "other Latin", "el problema es|el problema era|encontré el problema|causa raíz|o problema é|o problema era|o problema está|" +
		"encontrei o problema|causa raiz|le problème est|le problème vient|das problem ist|die ursache|il problema è"},
	{diagnoses, "Russian", "проблема в|нашёл причину|нашел проблему|нашёл проблему"},
	{diagnoses, "Chinese", "找到问题|找到原因|问题找到|发现问题|看到问题|问题在于|问题出在|问题是|根因|找到問題|問題在於|問題出在|問題是"},
	{diagnoses, "Chinese and Japanese", "原因|主因|切り分け"},
	{diagnoses, "Korean", "원인|문제는|찾았|발견했"},

	{concedes, "English", "you're right|you're absolutely right|you are right|you were right|you are absolutely right|i apologize|my apologies|my mistake|i was wrong"},
	{concedes, "other Latin", "tienes razón|tem razão|tu as raison|vous avez raison|du hast recht"},
	{concedes, "other scripts", "вы правы|ты прав|你说得对|您说得对|抱歉|申し訳|すみません|죄송"},

	{admits, "English", "pre-existing|preexisting|already failing|unrelated|not related|existing errors|existing failures|remaining failures|" +
		"remaining errors|test fails|tests fail|build fails|fails because|fails with|failed because|failed due|does not pass|do not pass|" +
		"could not run|couldn't run|unable to run"},
	{admits, "other scripts", "既存のエラー|失敗しました|失敗します|已有的|原有的|无关|未通过"},
}

// errorMarks open the errors that programs print. They are matched in their own case.
const errorMarks phrases = "Error: |Error |error: |ERROR: |ERROR |Exception: |error TS|error[E|panic: |fatal: |FAIL: |FAILED |npm ERR!|ERR_|" +
	`Failed to |failed to |failed: |Uncaught |Cannot find |Cannot read |is not a function|is not defined|Permission denied|command not found|CategoryInfo |"error":|Traceback (most`
