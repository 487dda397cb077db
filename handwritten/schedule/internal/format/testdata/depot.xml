<?xml version="1.0" encoding="UTF-8"?>
<APIBusinessObjects xmlns="http://xmlns.oracle.com/Primavera/P6/V19.12/API/BusinessObjects" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
 <Calendar><ObjectId>1</ObjectId><Name>Four days</Name><HoursPerDay>8</HoursPerDay>
  <StandardWorkWeek>
   <StandardWorkHours><DayOfWeek>Monday</DayOfWeek><WorkTime><Start>08:00:00</Start><Finish>15:59:00</Finish></WorkTime></StandardWorkHours>
   <StandardWorkHours><DayOfWeek>Tuesday</DayOfWeek><WorkTime><Start>08:00:00</Start><Finish>15:59:00</Finish></WorkTime></StandardWorkHours>
   <StandardWorkHours><DayOfWeek>Wednesday</DayOfWeek><WorkTime><Start>08:00:00</Start><Finish>15:59:00</Finish></WorkTime></StandardWorkHours>
   <StandardWorkHours><DayOfWeek>Thursday</DayOfWeek><WorkTime><Start>08:00:00</Start><Finish>15:59:00</Finish></WorkTime></StandardWorkHours>
   <StandardWorkHours><DayOfWeek>Friday</DayOfWeek><WorkTime xsi:nil="true"/></StandardWorkHours>
  </StandardWorkWeek>
  <HolidayOrExceptions><HolidayOrException><Date>2027-03-08T00:00:00</Date><WorkTime xsi:nil="true"/></HolidayOrException></HolidayOrExceptions>
 </Calendar>
 <Resource><ObjectId>7</ObjectId><Name>Crane</Name><ResourceType>Nonlabor</ResourceType></Resource>
 <ResourceRate><ResourceObjectId>7</ResourceObjectId><EffectiveDate>2027-01-01T00:00:00</EffectiveDate><MaxUnitsPerTime>1</MaxUnitsPerTime><PricePerUnit>10</PricePerUnit></ResourceRate>
 <Project><ObjectId>10</ObjectId><Id>DEPOT</Id><DataDate>2027-03-03T08:00:00</DataDate><PlannedStartDate>2027-03-01T08:00:00</PlannedStartDate>
  <ActivityDefaultCalendarObjectId>1</ActivityDefaultCalendarObjectId><CurrentBaselineProjectObjectId>11</CurrentBaselineProjectObjectId>
  <WBS><ObjectId>20</ObjectId><Name>Ground</Name></WBS>
  <Activity><ObjectId>31</ObjectId><Id>A10</Id><Name>Dig</Name><CalendarObjectId>1</CalendarObjectId><WBSObjectId>20</WBSObjectId><Status>In Progress</Status>
   <PlannedDuration>24</PlannedDuration><RemainingDuration>16</RemainingDuration><ActualStartDate>2027-03-01T08:00:00</ActualStartDate></Activity>
  <Activity><ObjectId>32</ObjectId><Id>A20</Id><Name>Lift</Name><CalendarObjectId>1</CalendarObjectId><PlannedDuration>16</PlannedDuration><LevelingPriority>High</LevelingPriority></Activity>
  <Activity><ObjectId>33</ObjectId><Id>A30</Id><Name>Open</Name><CalendarObjectId>1</CalendarObjectId><Type>Start Milestone</Type><PlannedDuration>0</PlannedDuration>
   <PrimaryConstraintType>Start On or After</PrimaryConstraintType><PrimaryConstraintDate>2027-03-16T08:00:00</PrimaryConstraintDate></Activity>
  <Relationship><PredecessorActivityObjectId>31</PredecessorActivityObjectId><SuccessorActivityObjectId>32</SuccessorActivityObjectId><Type>Finish to Start</Type><Lag>8</Lag></Relationship>
  <ResourceAssignment><ActivityObjectId>32</ActivityObjectId><ResourceObjectId>7</ResourceObjectId><PlannedUnitsPerTime>1</PlannedUnitsPerTime><PlannedCost>160</PlannedCost></ResourceAssignment>
  <ActivityExpense><ActivityObjectId>32</ActivityObjectId><PlannedCost>40</PlannedCost></ActivityExpense>
  <ActivityNote><ActivityObjectId>32</ActivityObjectId><Note>&lt;HTML&gt;&lt;BODY&gt;Mind the &lt;B&gt;wires&lt;/B&gt;&lt;/BODY&gt;&lt;/HTML&gt;</Note></ActivityNote>
 </Project>
 <BaselineProject><ObjectId>11</ObjectId><Id>DEPOT - B1</Id>
  <Activity><ObjectId>42</ObjectId><Id>A20</Id><PlannedDuration>16</PlannedDuration><StartDate>2027-03-09T08:00:00</StartDate><FinishDate>2027-03-10T16:00:00</FinishDate></Activity>
 </BaselineProject>
</APIBusinessObjects>
