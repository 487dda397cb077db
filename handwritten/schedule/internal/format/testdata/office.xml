<?xml version="1.0" encoding="UTF-8"?>
<Project xmlns="http://schemas.microsoft.com/project">
 <Title>Office</Title>
 <StartDate>2027-03-01T08:00:00</StartDate>
 <CalendarUID>1</CalendarUID>
 <Calendars><Calendar><UID>1</UID><Name>Standard</Name><Exceptions><Exception>
  <TimePeriod><FromDate>2027-03-01T00:00:00</FromDate><ToDate>2027-12-31T23:59:00</ToDate></TimePeriod>
  <Type>5</Type><Period>1</Period><MonthItem>6</MonthItem><MonthPosition>1</MonthPosition><DayWorking>0</DayWorking>
 </Exception></Exceptions></Calendar></Calendars>
 <Tasks>
  <Task><UID>10</UID><Name>Prepare</Name><OutlineLevel>1</OutlineLevel><Duration>PT0H0M0S</Duration></Task>
  <Task><UID>11</UID><Name>Measure</Name><OutlineLevel>2</OutlineLevel><Duration>PT16H0M0S</Duration></Task>
  <Task><UID>12</UID><Name>Draw</Name><OutlineLevel>2</OutlineLevel><Duration>PT32H0M0S</Duration>
   <PredecessorLink><PredecessorUID>11</PredecessorUID><Type>1</Type><LinkLag>-50</LinkLag><LagFormat>19</LagFormat></PredecessorLink></Task>
  <Task><UID>20</UID><Name>Build</Name><OutlineLevel>1</OutlineLevel><Duration>PT0H0M0S</Duration>
   <PredecessorLink><PredecessorUID>10</PredecessorUID><Type>1</Type><LinkLag>0</LinkLag><LagFormat>7</LagFormat></PredecessorLink></Task>
  <Task><UID>21</UID><Name>Walls</Name><OutlineLevel>2</OutlineLevel><Duration>PT24H0M0S</Duration></Task>
  <Task><UID>22</UID><Name>Dry</Name><OutlineLevel>2</OutlineLevel><Duration>PT72H0M0S</Duration><DurationFormat>8</DurationFormat>
   <PredecessorLink><PredecessorUID>21</PredecessorUID><Type>1</Type><LinkLag>0</LinkLag><LagFormat>7</LagFormat></PredecessorLink></Task>
  <Task><UID>23</UID><Name>Paint</Name><OutlineLevel>2</OutlineLevel><Duration>PT8H0M0S</Duration>
   <PredecessorLink><PredecessorUID>22</PredecessorUID><Type>1</Type><LinkLag>0</LinkLag><LagFormat>7</LagFormat></PredecessorLink></Task>
  <Task><UID>30</UID><Name>Order desks</Name><OutlineLevel>1</OutlineLevel><Duration>PT8H0M0S</Duration><ConstraintType>1</ConstraintType></Task>
  <Task><UID>31</UID><Name>Old idea</Name><OutlineLevel>1</OutlineLevel><Duration>PT8H0M0S</Duration><Active>0</Active></Task>
  <Task><UID>32</UID><Name>Move in</Name><OutlineLevel>1</OutlineLevel><Duration>PT0H0M0S</Duration>
   <PredecessorLink><PredecessorUID>20</PredecessorUID><Type>1</Type><LinkLag>28800</LinkLag><LagFormat>8</LagFormat></PredecessorLink>
   <PredecessorLink><PredecessorUID>30</PredecessorUID><Type>1</Type><LinkLag>0</LinkLag><LagFormat>7</LagFormat></PredecessorLink>
   <PredecessorLink><PredecessorUID>99</PredecessorUID><Type>1</Type><LinkLag>0</LinkLag><LagFormat>7</LagFormat></PredecessorLink></Task>
 </Tasks>
</Project>
