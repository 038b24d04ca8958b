import { committedProject } from '../../api/requests/support.js'
import { openPage, startPanel, test, withBrowser } from './page.js'
import { takeTour, TOUR_FILES } from './tour.js'

withBrowser()

test('takes a form, a question, a request and the history', async () => {
  await takeTour(await openPage(await startPanel(await committedProject(TOUR_FILES))))
})
