package prompt

// The words of a complaint. Each list has English first, then Spanish and
// Portuguese, French, German and Italian, Russian, Polish, Turkish, Vietnamese
// and Indonesian, then Chinese, Japanese and Korean. Further languages have only
// their plainest ways to say "still not" and "the same error".
const (
	// broken says by itself that something does not work.
	broken phrases = "don't work|dont work|don't see|dont see|do not see|don't show|dont show|is broken|it's broken|its broken|are broken|broke|fails|failed|failing|" +
		"crashes|crashed|crashing|hangs|freezes|stuck|times out|timed out|an error|this error|these errors|error again|errors again|following error|" +
		"a new error|got error|get error|getting error|is wrong|are wrong|is incorrect|does nothing|is blank|blank page|blank screen|no response|" +
		"no longer works|doesn't do anything|doesnt do anything|stopped working|looks wrong|looks broken|is empty|a bug|tests fail|has broken|is missing|" +
		"are missing|something wrong|completely wrong|disappeared|disappears|is gone|nothing was|nothing gets|debug|is a problem|a problem with|" +
		"an issue with|some problems|build fail|lint fail|no funciona|no aparece|no se ve|no carga|no abre|no muestra|falla|da error|este error|deu erro|" +
		"dando erro|dando problema|muito problema|dá erro|esse erro|este erro|falhou|quebrou|une erreur|cette erreur|geht nicht|fehlermeldung|ошибка|" +
		"ошибку|падает|błąd|çalışmıyor|hata|bị lỗi|không được|tidak bisa|gagal|报错|出错|失败|不行|不对|卡住|崩溃|打不开|白屏|无法|無法|没法|看不到|" +
		"有问题|不能用|用不了|没有用|有误|连不上|空白|错误|点不开|出了点问题|エラー|動かない|動きません|できない|できません|落ちる|おかしい|できなく|" +
		"不具合|障害|崩れ|駄目|ダメ|안 돼|안돼|안됨|안 됨|안되|안 되|오류|에러|버그|실패|안나와|안보여|안 떠|안떠"

	// effects are the stems of what software should do. Beside a denial they say that it does not.
	effects phrases = "work|show|display|render|appear|visible|load|open|start|respon|connect|click|updat|sav|happen|download|see|find|correct|right|proper|" +
		"funcion|aparec|carreg|retorn|encontr|mostr|abr|march|fonctionn|affich|s'affich|funktion|klappt|angezeigt|funzion|работа|отобража|запуска|открыва|" +
		"загружа|появ|виж|działa|hoạt|hiển|muncul|工作|反应|响应|显示|回复|生效|正确|正常|加载|跳转|成功|看到|表示され|反映され|返信|機能し|起き|おき|" +
		"動い|動作|効い|見え|開か|開け|出てこ|出ま|보이|보여|나오|나와|동작|작동|표시"
	denials phrases = "not|nothing|never|doesn't|doesnt|didn't|didnt|isn't|isnt|aren't|arent|" +
		"wasn't|wasnt|hasn't|hasnt|haven't|havent|won't|wont|can't|cant|cannot|" + negations

	// unchanged says by itself that a fix did not help.
	unchanged phrases = "same error|same errors|same issue|same problem|same result|same behavior|same behaviour|same failure|same message|seems the same|" +
		"looks the same|same thing happens|still not|still no|still nothing|still doesn't|still doesnt|still does not|still did not|still didn't|" +
		"still broken|still failing|still fails|still getting|happened again|happening again|didn't fix|didnt fix|did not fix|didn't help|did not help|" +
		"didn't work|didnt work|did not work|no change|no changes|no difference|no luck|no effect|didn't change anything|issue persists|problem persists|" +
		"error persists|it persists|problem remains|issue remains|error remains|even worse|worse now|made it worse|keeps failing|keeps happening|" +
		"it's the same|its the same|nope same|no same|bug is back|error is back|issue is back|problem is back|wrong again|it's worse|its worse|" +
		"keeps crashing|keep getting|otra vez el error|no ha cambiado|no cambió|no se arregló|mismo error|mismo problema|sigue igual|sigue sin|no funcionó|mesmo erro|mesmo problema|mesma coisa|não funcionou|" +
		"nao funcionou|nada mudou|persiste|même erreur|même problème|toujours pas|toujours pareil|rien n'a changé|gleiche fehler|gleicher fehler|" +
		"selbe fehler|gleiche problem|gleiches problem|keine änderung|stesso errore|stesso problema|та же ошибка|та же проблема|то же самое|ten sam błąd|" +
		"to samo|aynı hata|aynı sorun|masih sama|同样的错|同样的问题|一样的错|一样的问题|还是一样|没解决|没有解决|没变化|没什么差|没差|没好|没有变化|" +
		"没有改变|没效果|没有效果|没生效|没有生效|又出现|又报错|又失败|问题依旧|変わらず|同じエラー|同じ結果|ままだ|ままです|ままでした|同じでした|" +
		"同様のエラー|同様のメッセージ|エラーが継続|똑같아|똑같은 오류|같은 오류|같은 에러|그대로야|그대로인데|그대로임|" +
		"nog steeds niet|dezelfde fout|zelfde fout|досі не|все ще не|та сама помилка|не допомогло|fortfarande inte|samma fel|stadig ikke|fortsatt ikke|" +
		"samme fejl|samme feil|pořád to nefunguje|pořád nefunguje|stále nefunguje|stejná chyba|tot nu merge|aceeași eroare|لا يزال لا|ما زال لا|نفس الخطأ|" +
		"نفس المشكلة|هنوز کار|עדיין לא|אותה שגיאה|अभी भी|abhi bhi|ยังไม่ได้|ยังเหมือนเดิม"

	// mendings are the stems of what a fix should have done, and say the same beside a denial.
	mendings phrases = "fixed|resolved|solved|helped|changed|resolveu|mudou|behoben|geholfen|cambiato|risolto|помогл|изменил|исправил|" +
		"変わ|直っ|直り|治っ|解消|改善|解決|해결|고쳐|변화"

	// Chinese is listed in its simplified form, and read so.
	traditional = "還沒問題錯報敗樣變顯應會這麼為現對確誤載轉連點潰舊響說"
	simplified  = "还没问题错报败样变显应会这么为现对确误载转连点溃旧响说"

	still phrases = "still|sigue|siguen|todavía|todavia|aún|ainda|immer noch|noch immer|" +
		"всё ещё|все еще|по-прежнему|до сих пор|nadal|hâlâ|vẫn|masih|仍然|仍旧|依然|依旧|相変わらず|여전히|아직도"
	// stillOrElse also mean "or", "always" or "go on", and so need a fault beside them.
	stillOrElse phrases = "continua|toujours|weiterhin|ancora|всё равно|все равно|dalej|hala|还是|まだ|아직|계속"

	again phrases = "again|otra vez|de nuevo|de novo|novamente|encore|wieder|di nuovo|опять|снова|znowu|yine|又|再次|また|再び|다시|또"

	// negations and symptoms make a complaint only beside stillOrElse.
	negations phrases = "sem|não|nao|pas|nicht|kein|keine|non|не|нет|nie|değil|yok|不|没|无|ない|ません|안 |않|없"
	symptoms  phrases = "erro|problema|igual|errore|erreur|problème|fehler|проблема|sorun|" +
		"错|问题|慢|卡|还是有|还是显示|还是会|还是存在|还是这|还是那|还是太|还是很|现在还是|怎么还是|为什么还是|残って|まま|문제|떠"

	objections phrases = "no|nope|not|nothing|wrong|doesn't|doesnt|isn't|isnt|aren't|can't|cant|cannot|won't|didn't|didnt|error|errors|bug|broken|missing|worse|instead of|debug"
	buts       phrases = "but|pero|mas|mais|aber|но|但是|可是|でも|근데"
	forbidding phrases = "do not|don't|dont|no need|not need|should|can't we|cant we|let's|lets|please|可不可以|能不能|是不是|不要|不用|不需要|ないで|不要"

	why       phrases = "why|how come|por qué|por que|warum|почему|为什么|怎么|なぜ|왜"
	questions phrases = "is|are|do|does|can|will|what|how|where|which|whether"

	hypothetical phrases = "not sure|would|if it|if we|if there|whether|in case|avoid|prevent"
	innocent     phrases = "still need|still needs|still needed|still necessary|still want|still relevant|still valid|still work|still works|still pass|" +
		"still passes|still fine|still ok|still think|still feel|still struggling|still confused|still prefer|still like|still keep|still be|" +
		"still have to|still has to|still working|but still|while still|should|can still|could still|will still|must|might|may|make sure|ensure|" +
		"don't understand|don't know|ainda precisa|ainda preciso|不懂|不明白|还是先|还是要|还是用|还是说"
	retries phrases = "try again|run again|check again|look again|try it again|run it again"

	settled phrases = "it works|works now|working now|that worked|it worked|that fixed|fixed it|is fixed|perfect|looks good|all good|thanks|thank you|" +
		"ya funciona|funcionou|ça marche|funktioniert jetzt|заработало|可以了|解决了|成功了|没问题了|直った|直りました|できた|できました|動いた|해결됐|잘 돼|잘 되"
	reservations phrases = "but|not|if|pero|mas|mais|aber|но|但|没解决|たが|けど"

	// findings open a reviewer's list, which has new faults each round.
	findings phrases = "severity|findings|1 high|1 medium|1 low|[p1]|[p2]"

	supposing phrases = "if|what if|i mean|in case|should|shall|would|could we|can we|do we|is it possible|make sure|ensure|add|handle|" +
		"如果|假如|确保|もし|만약"

	// errorMarks are written by programs, and are matched in their own case.
	errorMarks phrases = "Error: |error: |ERROR: |ERROR |Exception: |error TS|error[E|panic: |fatal: |FAIL: |FAILED |(fail) |npm ERR!|npm error |ERR_|" +
		`"level":"error"|Failed to |failed to |failed: |Uncaught |Cannot find |Cannot read |is not a function|is not defined|command not found|Permission denied|` +
		`"error":|Traceback (most|error!|Failed: |Command failed|exited with |` +
		"Internal Server Error|ECONNREFUSED|[error]|[ERROR]"
)
